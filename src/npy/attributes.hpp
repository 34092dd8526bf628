// What a POSIX file has besides its content.
#pragma once

namespace weft::detail {

// Gives one open file the other's owner, group, mode, ACL and extended attributes. Returns whether it got them all.
bool copy_attributes(int from, int to);

}  // namespace weft::detail
