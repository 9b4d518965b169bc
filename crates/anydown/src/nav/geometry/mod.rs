//! The geometry that every stage shares: convex polygons, plan views and spans of an edge.

mod boxes;
pub(super) mod convex;
mod plan;
mod span;
mod union_find;

pub(super) use boxes::Boxes;
pub(super) use convex::{Corners, Line, Rect};
pub(super) use plan::{Plan, Slope};
pub(super) use span::{Span, Spans};
pub(super) use union_find::UnionFind;
