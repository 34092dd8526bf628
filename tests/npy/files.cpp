// .npy files that NumPy would not write, and what becomes of the old file. with_numpy.py tries those that it does.
#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <limits>
#include <tuple>
#include <weft/npy.hpp>
#include <weft/weft.hpp>

#include "support/expect.hpp"

using namespace weft;
using namespace weft::literals;
using namespace harness;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

using i16 = std::int16_t;

std::string content_of(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

std::string with_header(const std::string& text, const std::string& elements = "\1\0\2\0"s) {
  return "\x93NUMPY\1\0"s + static_cast<char>(text.size()) + '\0' + text + elements;
}

std::string with_shape(const std::string& shape) {
  return with_header("{'descr': '<i2', 'fortran_order': False, 'shape': " + shape + "}");
}

struct Folder {
  fs::path folder = fs::temp_directory_path() / ("weft-npy-" + std::to_string(getpid()));
  fs::path path = folder / u8"100%s %d é字.npy";
  Tensor<i16> pair = {1, 2};

  Folder() { fs::create_directory(folder); }
  ~Folder() { fs::remove_all(folder); }

  template <class T = i16, int Rank = 1>
  Tensor<T, Rank> load(const std::string& content) const {
    std::ofstream(path, std::ios::binary) << content;
    return load_npy<T, Rank>(path);
  }

  void refused(const std::string& content, std::string_view phrase) const {
    expect_throw([&] { load(content); }, ErrorCode::BadArgument,
                 {folder.filename().string(), "100%s %d é字.npy", phrase});
  }
};

}  // namespace

TEST_CASE_FIXTURE(Folder, "format version 1 is read, and still written") {
  const auto kept = load_npy<i16, 2>(NPY_DIR "/version1.npy");
  expect(kept.shape(), {2, 3});
  expect(kept, {1, -2, 3, 256, -32768, 32767});
  save_npy(path, kept);
  CHECK(content_of(path) == content_of(NPY_DIR "/version1.npy"));
}

TEST_CASE_FIXTURE(Folder, "other writers' headers are read") {
  expect(load(with_header("{\"shape\":(2,),\"fortran_order\":True,\"descr\":\"=i2\"}")), {1, 2});
  expect(load(with_header(" { u'descr' : 'i2' ,\n'fortran_order': False, 'shape': ( 2L , ) , }\r\n")), {1, 2});
  expect(load(with_shape("(1,)")), {1});
  const auto flags = load<bool>(with_header("{'descr': '|b1', 'fortran_order': False, 'shape': (4,)}"));
  expect(view(reinterpret_cast<const std::uint8_t*>(flags.data()), 4), {1, 0, 1, 0});
}

TEST_CASE_FIXTURE(Folder, "a damaged file is refused by its cause") {
  const std::string whole = with_shape("(2,)");
  for (std::size_t length = 1; length < whole.size(); ++length) refused(whole.substr(0, length), "cut short");
  refused("", "empty");
  refused("1,2,3\n4,5,6\n", "not a .npy file");
  refused("\x93NUMPY\4\0"s, "version 4.0");
  refused("\x93NUMPY\2\0\xff\xff\xff\xff{"s, "takes 4294967295 bytes, but 1");
  refused("\x93NUMPY\2\0\1\0\x10\0"s + std::string(0x100001, ' '), "limit is 1048576");
  refused(with_shape("(1000000000000000,)"), "takes 2000000000000000 bytes, but 4");
  refused(with_shape("(4611686018427387904,)"), "overflows");
  for (const char* shape : {"(-2,)", "(2.0,)", "(,)", "[2]", "(9223372036854775808,)"}) {
    refused(with_shape(shape), "expected a shape");
  }
  refused(with_shape("(2,), 'shape': (2,)"), "repeated");
  refused(with_shape("(2,)} x"), "only blanks");
  refused(with_header("{'descr': '<i2', 'shape': (2,)}"), "'fortran_order' is missing");
  refused(with_header("{'descr': '<i2', 'fortran_order': 0}"), "True or False");
}

TEST_CASE_FIXTURE(Folder, "axes of length 1 are added and dropped in front, and nowhere else") {
  expect(load(with_shape("()")), {1});
  expect(load(with_shape("(1, 1, 1, 1, 1, 1, 1, 2)")), {1, 2});
  expect(load<i16, 2>(with_shape("(2,)")).shape(), {1, 2});
  expect(load<i16, 2>(with_shape("(0,)")).shape(), {1, 0});
  expect(load<i16, 2>(with_shape("(1, 2, 1)")).shape(), {2, 1});
  expect_throw([&] { load(with_shape("(2, 1)")); }, ErrorCode::ShapeMismatch, {"(2, 1)", "rank 1"});
  expect_throw([&] { load(with_shape("(0, 2)")); }, ErrorCode::ShapeMismatch);
}

TEST_CASE_FIXTURE(Folder, "floats round, and an integer type names the first value that it cannot hold") {
  save_npy(path, Tensor<double>{3, -0.0, 0.1, 1e300});
  const auto floats = load_npy<float>(path);
  CHECK(floats(2) == 0.1F);
  CHECK(floats(3) == std::numeric_limits<float>::infinity());
  expect_throw([&] { load(content_of(path)); }, ErrorCode::BadArgument, {"float64", "element 2 is 0.1,", "int16"});

  // Through a double, this would round twice, and down.
  save_npy(path, Tensor<std::int64_t>{(std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1});
  CHECK(load_npy<float>(path)(0) == 0x1.000002p60F);

  Tensor<std::int64_t, 2> counts(3, 10'000);
  counts(2, 7) = -32769;
  counts(1, 9'000) = 32768;
  save_npy(path, counts);
  const std::string by_rows = content_of(path);
  expect_throw([&] { load<i16, 2>(by_rows); }, ErrorCode::BadArgument, {"element (1, 9000) is 32768"});
  const std::string by_columns =
      with_header("{'descr': '<i8', 'fortran_order': True, 'shape': (10000, 3)}", by_rows.substr(128));
  expect_throw([&] { load<i16, 2>(by_columns); }, ErrorCode::BadArgument, {"element (7, 2) is -32769"});
}

TEST_CASE_FIXTURE(Folder, "a type that NumPy lacks is quoted as it is") {
  for (const std::string type : {"<f3", "<i16", "<c4", "|b2", "", "<", "f d"}) {
    refused(with_header("{'descr': '" + type + "', 'fortran_order': False, 'shape': ()}"), "type '" + type + "'");
  }
}

TEST_CASE_FIXTURE(Folder, "what is not a file is refused") {
  expect_throw([&] { static_cast<void>(load_npy<i16>(path)); }, ErrorCode::BadArgument, {"No such file"});
  expect_throw([&] { static_cast<void>(load_npy<i16>(folder)); }, ErrorCode::BadArgument, {"directory"});
  expect_throw([&] { save_npy(folder, pair); }, ErrorCode::BadArgument, {"directory"});
  expect_throw([&] { save_npy(folder / "absent" / "x.npy", pair); }, ErrorCode::BadArgument, {"No such file"});
  expect_throw([&] { save_npy(fs::path(path) += "\0x"s, pair); }, ErrorCode::BadArgument);
#ifdef _WIN32
  path = "NUL";
  save_npy(path, pair);
#else
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
#endif
  expect_throw([&] { static_cast<void>(load_npy<i16>(path)); }, ErrorCode::BadArgument, {"not a regular file"});
}

TEST_CASE_FIXTURE(Folder, "views keep their type, and the rest is saved as its values") {
  save_npy(path, flip(pair, axis<0>));
  expect(load_npy<i16>(path), {2, 1});
  save_npy(path, pair * 30000_c);
  expect(load_npy<std::int64_t>(path), {30000, 60000});
  const Tensor<std::int64_t> large = {4'000'000'000};
  expect_throw([&] { save_npy(path, large * large); }, ErrorCode::TooWide);
  expect(load_npy<std::int64_t>(path), {30000, 60000});
  save_npy(path, Tensor<qasymm8>(Shape{1}, Quantization{0.5F, 3}));
  expect(load_npy<float>(path), {-1.5});
  save_npy(path, Tensor<bfloat16>{bfloat16(2.5F)});
  expect(load_npy<float>(path), {2.5});
  save_npy(path, Tensor<i16, 2>());
  expect(load_npy<i16, 2>(path).shape(), {0, 0});
}

TEST_CASE_FIXTURE(Folder, "no byte is taken for the end of a line or of the file") {
  save_npy(path, Tensor<std::uint8_t>{'\n', '\r', '\n', 26, 1});
  CHECK(content_of(path).ends_with("\n\r\n\32\1"));
  expect(load_npy<std::uint8_t>(path), {'\n', '\r', '\n', 26, 1});
}

#ifdef _WIN32
TEST_CASE_FIXTURE(Folder, "a file that is open elsewhere is left whole, and no other is left") {
  save_npy(path, pair);
  {
    const std::ifstream reader(path);
    expect_throw([&] { save_npy(path, Tensor<i16>(1000)); }, ErrorCode::BadArgument, {"cannot save"});
  }
  expect(load_npy<i16>(path), {1, 2});
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
}
#else
TEST_CASE_FIXTURE(Folder, "a failed save leaves the old file whole, and no other") {
  save_npy(path, pair);
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
  const rlimit small{1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    save_npy(path, Tensor<i16>(1000));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);

  CHECK(mentions(message, "too large"));
  expect(load_npy<i16>(path), {1, 2});
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
}

TEST_CASE_FIXTURE(Folder, "a save keeps links, permissions and pipes") {
  const fs::path link = folder / "link";
  fs::create_symlink(path.filename(), link);
  save_npy(link, Tensor<i16>{7});
  fs::permissions(path, fs::perms{0660});
  save_npy(link, pair);
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(path).permissions() == fs::perms{0660});
  expect(load_npy<i16>(path), {1, 2});

  int ends[2];
  REQUIRE(pipe(ends) == 0);
  save_npy((fs::exists("/dev/fd") ? "/dev/fd/" : "/proc/self/fd/") + std::to_string(ends[1]), pair);
  std::string piped(200, ' ');
  piped.resize(static_cast<std::size_t>(read(ends[0], piped.data(), piped.size())));
  CHECK(piped == content_of(path));
  close(ends[0]);
  close(ends[1]);
}

TEST_CASE_FIXTURE(Folder, "a path that names a descriptor is written where the descriptor stands") {
  save_npy(path, pair);
  const std::string saved = content_of(path);
  for (const int append : {O_APPEND, 0}) {
    std::ofstream(path) << "old";
    const int file = open(path.c_str(), O_WRONLY | append);
    if (append == 0) lseek(file, 0, SEEK_END);
    std::fflush(stdout);
    const int output = dup(STDOUT_FILENO);
    dup2(file, STDOUT_FILENO);
    std::fputs(" printed", stdout);
    save_npy("/dev/stdout", pair);
    dup2(output, STDOUT_FILENO);
    close(output);
    save_npy("/dev/fd/" + std::to_string(file), pair);
    close(file);
    CHECK(content_of(path) == "old printed" + saved + saved);
  }

  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  save_npy("/dev/fd/" + std::to_string(ends[1]), pair);
  std::string received(saved.size(), ' ');
  CHECK(recv(ends[0], received.data(), received.size(), MSG_WAITALL) == std::ssize(saved));
  CHECK(received == saved);
  close(ends[0]);
  close(ends[1]);

  save_npy(folder / "1", pair);
  CHECK(content_of(folder / "1") == saved);
}

namespace {

constexpr unsigned stranger = 54321;

struct stat status_of(const fs::path& path) {
  struct stat status = {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  return status;
}

// What a save of zeros comes to, for a user without privileges and under a limit on the size of files.
bool saves_as_a_user(const fs::path& path, int length, rlim_t most_bytes = 1 << 20) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit limit = {most_bytes, most_bytes};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    if (geteuid() == 0 && (setgid(stranger) != 0 || setuid(stranger) != 0)) _exit(2);
    try {
      save_npy(path, Tensor<i16>(length));
    } catch (const Error&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE((WIFEXITED(status) && WEXITSTATUS(status) < 2));
  return WEXITSTATUS(status) == 0;
}

}  // namespace

TEST_CASE_FIXTURE(Folder, "a file that cannot be replaced is overwritten, and is whole if there is no room") {
  for (const fs::perms folder_mode : {fs::perms{0555}, fs::perms{0777}}) {
    save_npy(path, pair);
    fs::permissions(path, fs::perms{0666});
    fs::permissions(folder, folder_mode);
    const struct stat before = status_of(path);
    CHECK_FALSE(saves_as_a_user(path, 1000, 500));
    expect(load_npy<i16>(path), {1, 2});
    CHECK(saves_as_a_user(path, 1000));
    CHECK(load_npy<i16>(path).size() == 1000);
    CHECK_FALSE(saves_as_a_user(path, 500, 500));
    CHECK(load_npy<i16>(path).size() == 1000);
    CHECK(saves_as_a_user(path, 3));
    CHECK(fs::file_size(path) == 128 + 6);
    CHECK(status_of(path).st_uid == before.st_uid);
    CHECK(status_of(path).st_gid == before.st_gid);
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
    fs::permissions(folder, fs::perms{0777});
  }
  fs::permissions(path, fs::perms{0444});
  CHECK_FALSE(saves_as_a_user(path, 1));
  expect(load_npy<i16>(path), {0, 0, 0});
}

TEST_CASE_FIXTURE(Folder, "a save keeps the owner, the group and the whole mode, and leaves other hard links alone") {
  save_npy(path, pair);
  fs::create_hard_link(path, folder / "snapshot");
  if (geteuid() == 0) REQUIRE(chown(path.c_str(), stranger, stranger + 1) == 0);
  fs::permissions(path, fs::perms{02664});
  const struct stat before = status_of(path);
  save_npy(path, Tensor<i16>{7});
  const struct stat after = status_of(path);
  CHECK(std::tie(after.st_uid, after.st_gid, after.st_mode) == std::tie(before.st_uid, before.st_gid, before.st_mode));
  expect(load_npy<i16>(path), {7});
  expect(load_npy<i16>(folder / "snapshot"), {1, 2});
}
#endif

#ifdef __linux__
TEST_CASE_FIXTURE(Folder, "a save keeps an ACL and extended attributes, and takes on no ACL of the folder's") {
  const auto attribute = [&](const char* name) {
    std::string value(100, ' ');
    value.resize(
        static_cast<std::size_t>(std::max<ssize_t>(getxattr(path.c_str(), name, value.data(), value.size()), 0)));
    return value;
  };
  const auto set = [](const fs::path& file, const char* name, const std::string& value) {
    return setxattr(file.c_str(), name, value.data(), value.size(), 0) == 0;
  };
  // A version, then a tag, rights and an id for each of: the owner, user 77, the group, the mask and the others.
  const std::string acl =
      "\2\0\0\0"
      "\1\0\6\0\xff\xff\xff\xff"
      "\2\0\6\0\x4d\0\0\0"
      "\4\0\0\0\xff\xff\xff\xff"
      "\x10\0\6\0\xff\xff\xff\xff"
      "\x20\0\0\0\xff\xff\xff\xff"s;
  save_npy(path, pair);
  if (!set(folder, "system.posix_acl_default", acl) || !set(path, "user.origin", "probe 3")) {
    MESSAGE("skipped: this file system has no ACLs or extended attributes");
    return;
  }
  save_npy(path, pair);
  CHECK(attribute("user.origin") == "probe 3");
  CHECK(attribute("system.posix_acl_access").empty());

  REQUIRE(removexattr(folder.c_str(), "system.posix_acl_default") == 0);
  REQUIRE(set(path, "system.posix_acl_access", acl));
  save_npy(path, Tensor<i16>{7});
  CHECK(attribute("system.posix_acl_access") == acl);
  expect(load_npy<i16>(path), {7});
}
#endif
