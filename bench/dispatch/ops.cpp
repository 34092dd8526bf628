// Three core workloads through weft::ops, which learns the element types at run time.
#include <weft/ops.hpp>

#include "harness/kernel.hpp"

namespace bench {
namespace {
using namespace weft;
using enum ops::DataType;

// A refused call writes nothing, which the check of the output reports.
template <class T>
void multiply(const Args& args, ops::DataType type, float scale, RoundingPolicy rounding) {
  static_cast<void>(ops::multiply({args.output, type, {args.n}}, {args.in<T>(0), type, {args.n}},
                                  {args.in<T>(1), type, {args.n}}, scale, ConvertPolicy::Saturate, rounding));
}

KERNEL(mul_u8_255) { multiply<u8>(args, U8, 1 / 255.f, RoundingPolicy::NearestUp); }

KERNEL(mul_q15) { multiply<i16>(args, S16, 1 / 32768.f, RoundingPolicy::ToZero); }

KERNEL(f32_to_u8) {
  static_cast<void>(
      ops::cast({args.output, U8, {args.n}}, {args.in<float>(0), F32, {args.n}}, ConvertPolicy::Saturate));
}

}  // namespace
}  // namespace bench
