// .npy files that NumPy would not write, and what becomes of the old file. with_numpy.py tries those that it does.
#ifndef _WIN32
#include <sys/resource.h>
#endif
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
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
  expect_throw([&] { load<i16, 2>(whole); }, ErrorCode::ShapeMismatch, {"(2,)", "rank 2"});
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
#endif
