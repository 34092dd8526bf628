// What each operation means, as plain loops over whole arrays.
#pragma once

#include "tree.hpp"

namespace trees {

struct Array {
  Dims shape;
  Values values;  // in row-major order
};

// Of a node that is no leaf. `arrays` holds those of the nodes before it. The result of a Resize is not rounded.
Array evaluate(const Node& node, const List<Array>& arrays);

Array broadcast(const Array& x, const Dims& shape);

// Of all the values, which are those of a lane.
double reduce_all(Reduction reduction, LaneType lane, const Values& values);

}  // namespace trees
