#include <ostream>
#include <weft/print.hpp>

#include "job.hpp"

namespace weft::ops {

std::ostream& print(std::ostream& stream, const TensorRef& tensor, const PrintOptions& options) {
  if (const Result result = detail::check_tensors({&tensor}, detail::Intent::Run); !result) {
    return stream << '<' << result.message() << '>';
  }
  const detail::FullRankRef full = detail::full_rank(tensor);
  Dimensions strides;
  for (int k = max_rank - tensor.shape.rank(); k < max_rank; ++k) strides.push_back(full.strides[k]);
  detail::with_type(tensor.type, [&]<class T>(detail::TypeTag<T>) {
    const auto source = full.as<const T>(full.shape, full.strides);
    detail::write_grid(
        stream,
        {&source, detail::write_element<T, max_rank>, detail::extents_of(tensor.shape), detail::extents_of(strides)},
        options);
  });
  return stream;
}

std::ostream& operator<<(std::ostream& stream, const TensorRef& tensor) { return print(stream, tensor, {}); }

std::ostream& operator<<(std::ostream& stream, const Dimensions& dimensions) {
  return detail::write_extents(stream, detail::extents_of(dimensions));
}

std::ostream& operator<<(std::ostream& stream, DataType type) {
  static constexpr const char* names[] = {"U8",     "S8",  "U16",  "S16", "U32", "S32",     "U64",
                                          "S64",    "F16", "BF16", "F32", "F64", "QASYMM8", "QASYMM8_SIGNED",
                                          "QSYMM16"};
  return stream << (element_size(type) == 0 ? "no DataType" : names[static_cast<int>(type)]);
}

}  // namespace weft::ops
