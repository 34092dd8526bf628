#include "resampler.hpp"

#include <algorithm>
#include <weft/dispatch.hpp>

#include "common/pcm.hpp"

using namespace weft;

std::ptrdiff_t WEFT_DISPATCH(convert, (Converter & converter, View<const float, 2> block, std::byte* pcm),
                             (converter, block, pcm)) {
  const auto filtered = converter.filter.push(block.permute(1, 0));
  const auto sound = converter.resampler ? converter.resampler->push(filtered) : filtered;
  const std::ptrdiff_t count = sound.shape()[1];
  const std::ptrdiff_t begin = std::clamp<std::ptrdiff_t>(-converter.position, 0, count);
  const std::ptrdiff_t end = std::clamp(converter.length - converter.position, begin, count);
  const auto kept = sound.slice(all, range(begin, end));
  if (const Result result = write_dithered(pcm, converter.bits, kept, converter.position + begin); !result) {
    throw Error(result);
  }
  converter.position += count;
  return end - begin;
}
