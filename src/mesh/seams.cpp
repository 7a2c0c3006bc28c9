#include "mesh/seams.hpp"

#include <algorithm>
#include <set>

#include "larmor/detail/core/error.hpp"
#include "mesh/point_search.hpp"

namespace larmor {
namespace {

class Stitcher {
 public:
  Stitcher(CellList& list, std::vector<BoundaryFace>& boundary) : list_(list), boundary_(boundary) {
    std::vector<Position> outermost;
    for (const BoundaryFace& face : boundary) {
      for (const int point : points_of(face)) outermost.push_back(list.points[point]);
    }
    bounds_ = bounds_of(outermost.data(), outermost.size());
    tolerance_ = 1e-6 * length(as_vec(bounds_.upper) - as_vec(bounds_.lower));  // Files may hold single precision.
    for (std::size_t point = 0; point < list.points.size(); ++point) partners_.push_back({std::int64_t(point), 0});
  }

  void close(const Seam& seam, int image) {
    const std::string name = seam.axis ? axis_names.at(*seam.axis) : seam.first + ":" + seam.second;
    const std::vector<int> first = take_side(seam, false);
    const std::vector<int> second = take_side(seam, true);
    if (first.empty() || first.size() != second.size()) {
      throw InputError(text("Periodic ", name, " needs two sides that are meshed alike, but they have ", first.size(),
                            " and ", second.size(), " nodes"));
    }
    std::vector<Position> places(first.size());
    Vec<double> shift{};
    for (std::size_t i = 0; i < first.size(); ++i) {
      places[i] = list_.points[first[i]];
      shift = shift + (as_vec(list_.points[second[i]]) - as_vec(places[i])) / static_cast<double>(first.size());
    }
    const PointSearch search(places, list_.shape.dimension);
    for (const int point : second) {
      const Vec<double> wanted = as_vec(list_.points[point]) - shift;
      const auto miss = [&](int i) { return length(as_vec(places[i]) - wanted); };
      const std::vector<int> near =
          search.within({{wanted.x - tolerance_, wanted.y - tolerance_, wanted.z - tolerance_},
                         {wanted.x + tolerance_, wanted.y + tolerance_, wanted.z + tolerance_}});
      if (near.empty() && are_congruent(first, second))
        throw InputError(text("Periodic ", name, ": these sides are rotated or mirrored copies, and only shifts work"));
      if (near.empty()) {
        throw InputError(text("Periodic ", name,
                              " needs two sides that are meshed alike, and only shifts work, but the node at ",
                              describe(list_.points[point], list_.shape.dimension), " has no partner"));
      }
      const int nearest = *std::min_element(near.begin(), near.end(), [&](int a, int b) { return miss(a) < miss(b); });
      const Vec<double> exact = as_vec(places[nearest]) + shift;
      list_.points[point] = {exact.x, exact.y, exact.z};
      if (partners_[point].image == 0) partners_[point] = {first[nearest], image};
    }
  }

  /// A point where seams meet crosses one after another.
  std::vector<Corner> corners() const {
    std::vector<Corner> result = partners_;
    for (Corner& corner : result) {
      for (int crossed = 1; partners_[corner.vertex].image != 0; ++crossed) {
        if (crossed == 3) throw InputError("the periodic sides must be shifted along independent directions");
        corner = {partners_[corner.vertex].vertex, corner.image + partners_[corner.vertex].image};
      }
    }
    return result;
  }

 private:
  /// As far as the distances of their points from their centres can tell.
  bool are_congruent(const std::vector<int>& first, const std::vector<int>& second) const {
    const auto radii_of = [&](const std::vector<int>& side) {
      Vec<double> centre{};
      for (const int point : side) centre = centre + as_vec(list_.points[point]) / static_cast<double>(side.size());
      std::vector<double> radii(side.size());
      std::transform(side.begin(), side.end(), radii.begin(),
                     [&](int point) { return length(as_vec(list_.points[point]) - centre); });
      std::sort(radii.begin(), radii.end());
      return radii;
    };
    const std::vector<double> radii = radii_of(first);
    return std::equal(radii.begin(), radii.end(), radii_of(second).begin(),
                      [&](double a, double b) { return std::abs(a - b) < 10 * tolerance_; });
  }

  std::vector<int> points_of(const BoundaryFace& face) const {
    const CellShape& shape = list_.shape;
    std::vector<int> points;
    for (int entity = 0; entity < shape.entities(); ++entity) {
      if (list_.node(face.cell, entity) != CellList::none && shape.contains(shape.face_entity(face.face), entity))
        points.push_back(list_.node(face.cell, entity));
    }
    return points;
  }

  /// Takes one side of a seam from the boundary, and gives its points.
  std::vector<int> take_side(const Seam& seam, bool second) {
    const std::string& name = second ? seam.second : seam.first;
    const Names known = names_in(list_.side_names.parts());
    if (!seam.axis && !contains(known, name))
      throw InputError(text("Periodic names no side '", name, "'. ", suggestion(name, known)));
    std::set<int> all;
    for (BoundaryFace& face : boundary_) {
      if (face.side == Mesh::no_side) continue;
      if (!seam.axis && !contains(list_.side_names.parts()[face.side], name)) continue;
      const std::vector<int> points = points_of(face);
      const auto is_off = [&](int point) {
        const int axis = seam.axis.value();
        return std::abs(list_.points[point].at(axis) - (second ? bounds_.upper : bounds_.lower).at(axis)) > tolerance_;
      };
      if (seam.axis && std::any_of(points.begin(), points.end(), is_off)) continue;
      all.insert(points.begin(), points.end());
      face.side = Mesh::no_side;
    }
    return {all.begin(), all.end()};
  }

  CellList& list_;
  std::vector<BoundaryFace>& boundary_;
  Bounds bounds_{};
  double tolerance_ = 0;
  std::vector<Corner> partners_;
};

}  // namespace

std::vector<Corner> close_seams(const std::vector<Seam>& seams, CellList& list, std::vector<BoundaryFace>& boundary) {
  Stitcher stitcher(list, boundary);
  for (std::size_t s = 0; s < seams.size(); ++s) stitcher.close(seams[s], 1 << 2 * s);
  return stitcher.corners();
}

}  // namespace larmor
