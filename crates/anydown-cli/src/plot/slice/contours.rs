//! Traces the borders between the regions of a picture, by marching squares.
//!
//! 1. Classify every grid point by the region that it is in.
//! 2. In each cell, find the edges whose ends are in different regions, and link them in pairs.
//! 3. Follow the links to join the pairs into polylines, so that they can be dashed or filled.
//! 4. Find where the border crosses each edge of a polyline, by bisection.

use std::collections::BTreeMap;

use anydown::glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::grid::{self, Grid};
use crate::plot::figure::Polyline;

/// The number of bisection steps that place a crossing on its edge.
const BISECTION_STEPS: usize = 3;

/// The edge from a grid point to its neighbour on the right or below.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    x: i32,
    y: i32,
    is_vertical: bool,
}

impl Edge {
    fn horizontal(x: i32, y: i32) -> Self {
        Self {
            x,
            y,
            is_vertical: false,
        }
    }

    fn vertical(x: i32, y: i32) -> Self {
        Self {
            x,
            y,
            is_vertical: true,
        }
    }

    fn start(self) -> IVec2 {
        IVec2::new(self.x, self.y)
    }

    /// Returns the offset from the edge's start to its end, in grid cells.
    fn direction(self) -> IVec2 {
        if self.is_vertical { IVec2::Y } else { IVec2::X }
    }
}

/// For each edge that a border crosses, the edges that the border goes on to.
#[derive(Default)]
struct EdgeGraph {
    neighbors: BTreeMap<Edge, Vec<Edge>>,
}

impl EdgeGraph {
    fn link(&mut self, a: Edge, b: Edge) {
        self.neighbors.entry(a).or_default().push(b);
        self.neighbors.entry(b).or_default().push(a);
    }

    /// Returns every edge. Those with an odd number of links come first, so that an open line is
    /// followed from one of its ends.
    fn start_order(&self) -> Vec<Edge> {
        let mut edges: Vec<Edge> = self.neighbors.keys().copied().collect();
        edges.sort_by_key(|edge| self.neighbors[edge].len().is_multiple_of(2));
        edges
    }

    /// Follows links from `start` until there are no more, and removes the links that it uses.
    fn take_path(&mut self, start: Edge) -> Vec<Edge> {
        let mut path = vec![start];
        let mut edge = start;
        while let Some(next) = self.neighbors.get_mut(&edge).and_then(Vec::pop) {
            if let Some(back_links) = self.neighbors.get_mut(&next) {
                back_links.retain(|&other| other != edge);
            }
            path.push(next);
            edge = next;
        }
        path
    }
}

/// The region that each point of a grid is in. `F` returns the region `R` at any pixel.
pub(super) struct RegionMap<R, F> {
    grid: Grid,
    regions: Vec<R>,
    classify: F,
}

impl<R: Copy + PartialEq + Send, F: Fn(Vec2) -> R + Sync> RegionMap<R, F> {
    /// Classifies every point of `grid`, in parallel.
    pub(super) fn new(grid: Grid, classify: F) -> Self {
        let regions = (0..grid.point_count())
            .into_par_iter()
            .map(|index| classify(grid::to_pixel(grid.point(index))))
            .collect();
        Self {
            grid,
            regions,
            classify,
        }
    }

    /// Returns the grid points that are in `region`.
    pub(super) fn points_in(&self, region: R) -> impl Iterator<Item = IVec2> {
        self.grid
            .points()
            .filter(move |&point| self.region_at(point) == Some(region))
    }

    /// Returns the borders between regions.
    pub(super) fn contours(&self) -> Vec<Polyline> {
        let mut graph = self.link_crossed_edges();
        let mut lines = Vec::new();
        for start in graph.start_order() {
            let path = graph.take_path(start);
            if path.len() > 1 {
                lines.push(path.into_iter().map(|edge| self.crossing(edge)).collect());
            }
        }
        lines
    }

    fn region_at(&self, point: IVec2) -> Option<R> {
        self.grid.index(point).map(|index| self.regions[index])
    }

    fn is_crossed(&self, edge: Edge) -> bool {
        self.region_at(edge.start()) != self.region_at(edge.start() + edge.direction())
    }

    fn link_crossed_edges(&self) -> EdgeGraph {
        let mut graph = EdgeGraph::default();
        let first = self.grid.first;
        let last = self.grid.last();
        for y in first.y..last.y {
            for x in first.x..last.x {
                let clockwise_sides = [
                    Edge::horizontal(x, y),
                    Edge::vertical(x + 1, y),
                    Edge::horizontal(x, y + 1),
                    Edge::vertical(x, y),
                ];
                let crossed: Vec<Edge> = clockwise_sides
                    .into_iter()
                    .filter(|&side| self.is_crossed(side))
                    .collect();
                match crossed[..] {
                    [a, b] => graph.link(a, b),
                    // Three regions meet in this cell.
                    [a, b, c] => {
                        graph.link(a, b);
                        graph.link(c, b);
                    }
                    [a, b, c, d] => {
                        graph.link(a, b);
                        graph.link(c, d);
                    }
                    _ => {}
                }
            }
        }
        graph
    }

    /// Returns the pixel at which the border crosses `edge`.
    fn crossing(&self, edge: Edge) -> Vec2 {
        let start_region = self.region_at(edge.start());
        let mut step = grid::to_pixel(edge.direction()) * 0.5;
        let mut pixel = grid::to_pixel(edge.start()) + step;
        for _ in 0..BISECTION_STEPS {
            step *= 0.5;
            if Some((self.classify)(pixel)) == start_region {
                pixel += step;
            } else {
                pixel -= step;
            }
        }
        pixel
    }
}
