//! Debug drawing of gravity and of navigation.

mod gravity;
mod navigation;
mod navigation_colors;
mod navigation_lines;

pub use self::gravity::GravityGizmos;
pub(crate) use self::gravity::draw_gizmos;
pub use self::navigation::{NavigationGizmos, NavigationView};
pub use self::navigation_colors::NavigationColors;
pub use self::navigation_lines::NavigationLines;
