//! Queries of a mesh other than a search for a route.

mod drawing;
mod explain;
mod spots;
mod surface;

pub use drawing::{MeshLink, MeshPolygon};
pub use explain::{Break, BreakKind, NoRoute};
pub use spots::landing_spot;
pub use surface::SurfaceHit;
