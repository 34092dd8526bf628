// Compiled once for each register width, as routines.cpp is.
#include "stream/cascade.hpp"
#include "stream/direct.hpp"
#include "stream/interleaved.hpp"
#include "stream/rates.hpp"
#include "stream/transposed.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {
namespace {

using namespace stream_loops;
using enum Pairing;

// In the order of FirMethod.
template <class T, Pairing Pairs, Products P = Products{sizeof(T) == 8, Pairs}>
constexpr StreamRoutines::Filters filters = {
    {filter_directly<P>, filter_transposed<P>, filter_polyphase<P>, filter_interleaved<P>}};

}  // namespace

#define WEFT_STREAM_TABLE(bytes) WEFT_STREAM_TABLE_OF(bytes)
#define WEFT_STREAM_TABLE_OF(bytes) stream_routines_##bytes

constinit const StreamRoutines WEFT_STREAM_TABLE(WEFT_ROUTINES) = {
    {{filters<float, Plain>, filters<float, Straight>, filters<float, Crossed>},
     {filters<double, Plain>, filters<double, Straight>, filters<double, Crossed>}},
    {run_cascade<float>, run_cascade<double>},
    {resample<float>, resample<double>},
    {filter_whole_phases<false>, filter_whole_phases<true>},
    filter_long_directly};

}  // namespace weft::detail
