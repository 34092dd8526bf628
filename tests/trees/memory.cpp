#include "memory.hpp"

#include <algorithm>
#include <cstring>

namespace trees {

Memory::Memory(const Dims& shape, const Layout& layout, double low, double high, harness::Random& random) {
  const Index bytes = bytes_of(layout.lane);
  const bool is_planes = !layout.row_starts.empty();
  // In elements, from the lowest address. The whole of a channel's pixels may be read.
  Index first = layout.channel;
  Index extent = layout.channels + (is_planes ? std::ranges::max(layout.row_starts) : 0);
  Dims strides = layout.strides;
  if (is_planes) strides[0] = 0;
  for (Index k = 0; k < shape.count(); ++k) {
    const Index reach = (shape[k] - 1) * strides[k];
    first -= std::min<Index>(reach, 0);
    extent += std::abs(reach);
    strides[k] *= bytes;
  }
  if (size_of(shape) == 0) first = extent = 0;
  offsets_ = offsets_of(shape, strides, first * bytes);
  for (Index row = 0; row < layout.row_starts.count(); ++row) {
    for (Index i = 0; i < shape[1]; ++i) offsets_[row * shape[1] + i] += layout.row_starts[row] * bytes;
  }

  const auto guard = random.one_in(2) ? harness::Guard::Before : harness::Guard::After;
  block_.emplace(static_cast<std::size_t>(extent * bytes), guard);
  Values values = Values::of(offsets_.count());
  std::uint64_t state = random.bits();
  for (double& value : values) {
    state = state * 0xd1342543de82ef95 + 1;
    value = low + (high - low) * 0x1p-53 * static_cast<double>(static_cast<Index>(state >> 11));
  }
  narrow(layout.lane, values.data(), values.count());
  store(layout.lane, values.data(), offsets_, block_->data());
  as_made_.assign(block_->with_margin().begin(), block_->with_margin().end());

  port_.data = block_->data() + first * bytes;
  port_.rank = static_cast<int>(shape.count());
  port_.bytes = static_cast<std::uint8_t>(bytes);
  port_.lane = layout.lane;
  port_.channels = static_cast<std::uint8_t>(layout.channels);
  port_.channel = static_cast<std::uint8_t>(layout.channel);
  std::ranges::copy(shape, port_.shape);
  std::ranges::copy(layout.strides, port_.strides);
  if (!is_planes) return;
  port_.is_scattered = true;
  port_.data = row_addresses_.emplace(layout.row_starts.size() * sizeof(std::byte*), guard).data();
  auto* next = reinterpret_cast<std::byte**>(port_.data);
  for (const Index start : layout.row_starts) *next++ = block_->data() + start * bytes;
}

Values Memory::read() const {
  Values values = Values::of(offsets_.count());
  load(port_.lane, block_->data(), offsets_, values.data());
  return values;
}

bool Memory::is_untouched() const {
  return std::memcmp(block_->with_margin().data(), as_made_.data(), as_made_.size()) == 0;
}

void Memory::restore() const {
  Values values = Values::of(offsets_.count());
  load(port_.lane, as_made_.data() + (block_->data() - block_->with_margin().data()), offsets_, values.data());
  store(port_.lane, values.data(), offsets_, block_->data());
}

}  // namespace trees
