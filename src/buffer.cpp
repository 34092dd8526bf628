// As in execute/workspace.cpp: llvm-mca could not cost a job that passes a temporary Tensor on.
#if defined(__aarch64__) && !defined(__clang__)
#pragma GCC target("no-outline-atomics")
#endif

#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>
#include <weft/tensor/buffer.hpp>

namespace weft::detail {
namespace {

constexpr std::size_t alignment = 64;

// Lies just before the elements.
struct Header {
  void* allocation;
  std::atomic<std::size_t> owners;
};

Header* header_of(std::byte* data) { return reinterpret_cast<Header*>(data) - 1; }

}  // namespace

// calloc, unlike aligned new, gets large blocks already zeroed and leaves their pages untouched.
Buffer::Buffer(std::size_t bytes) noexcept {
  std::size_t room = bytes + alignment;
  void* const allocation = std::calloc(sizeof(Header) + room, 1);
  if (allocation == nullptr) return;
  void* start = static_cast<Header*>(allocation) + 1;
  data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, room));
  new (header_of(data_)) Header{allocation, 1};
}

Buffer::Buffer(const Buffer& other) noexcept : data_(other.data_) {
  if (data_ != nullptr) ++header_of(data_)->owners;
}

void Buffer::release(std::byte* data) noexcept {
  // A sole owner, which is the usual case, needs no atomic write.
  Header* const header = header_of(data);
  if (header->owners.load(std::memory_order_acquire) == 1 || --header->owners == 0) std::free(header->allocation);
}

}  // namespace weft::detail
