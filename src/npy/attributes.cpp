#if !defined(_WIN32)
#include "attributes.hpp"

#include <sys/stat.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#endif

#include <cerrno>
#include <map>
#include <optional>
#include <string>

namespace weft::detail {
namespace {

#if defined(__linux__)
using ExtendedAttributes = std::map<std::string, std::string>;

// `get` is one of the calls that tell the size they need when given no room.
std::optional<std::string> fetched(const auto& get) {
  const ssize_t needed = get(nullptr, 0);
  if (needed < 0) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(needed), '\0');
  if (get(bytes.data(), bytes.size()) != needed) return std::nullopt;
  return bytes;
}

// An ACL is one of them. Those that vouch for the old content are left out.
std::optional<ExtendedAttributes> extended_attributes_of(int file) {
  const auto names = fetched([&](char* to, std::size_t room) { return flistxattr(file, to, room); });
  if (!names) return errno == ENOTSUP ? std::optional(ExtendedAttributes()) : std::nullopt;
  ExtendedAttributes found;
  for (std::size_t at = 0; at < names->size();) {
    const std::string name = names->c_str() + at;
    at += name.size() + 1;
    if (name == "security.capability" || name == "security.ima" || name == "security.evm") continue;
    const auto value = fetched([&](char* to, std::size_t room) { return fgetxattr(file, name.c_str(), to, room); });
    if (!value) return std::nullopt;
    found[name] = *value;
  }
  return found;
}

bool copy_extended_attributes(int from, int to) {
  const auto wanted = extended_attributes_of(from);
  const auto inherited = extended_attributes_of(to);
  if (!wanted || !inherited) return false;
  for (const auto& [name, value] : *inherited) {
    if (!wanted->contains(name) && fremovexattr(to, name.c_str()) != 0) return false;
  }
  for (const auto& [name, value] : *wanted) {
    if (inherited->contains(name) && inherited->at(name) == value) continue;
    if (fsetxattr(to, name.c_str(), value.data(), value.size(), 0) != 0) return false;
  }
  return true;
}
#elif defined(__APPLE__)
bool copy_extended_attributes(int from, int to) {
  return fcopyfile(from, to, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0;
}
#else
bool copy_extended_attributes(int /*from*/, int /*to*/) { return true; }
#endif

}  // namespace

bool copy_attributes(int from, int to) {
  struct stat wanted = {};
  struct stat present = {};
  if (fstat(from, &wanted) != 0 || fstat(to, &present) != 0) return false;
  // A file system without owners or modes refuses to set them, so only what differs is set.
  const bool same_owners = present.st_uid == wanted.st_uid && present.st_gid == wanted.st_gid;
  if (!same_owners && fchown(to, wanted.st_uid, wanted.st_gid) != 0) return false;
  if (!copy_extended_attributes(from, to)) return false;
  return present.st_mode == wanted.st_mode || fchmod(to, wanted.st_mode & 07777) == 0;
}

}  // namespace weft::detail
#endif
