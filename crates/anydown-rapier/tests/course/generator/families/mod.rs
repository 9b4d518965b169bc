//! The families of the course. Unless one says otherwise, its obstacle begins at x = 0, and the
//! character comes to it along +X.

mod floors;
mod gravity;
mod movers;
mod passages;
mod stairs;
mod steps;

use anydown::motion::ControllerKind::{self, Flyer, Hover, Skater, Walker};

use super::Family;

pub(super) const ON_FOOT: &[ControllerKind] = &[Walker, Hover];
const ON_GROUND: &[ControllerKind] = &[Walker, Hover, Skater];
const STEERED: &[ControllerKind] = &[Walker, Hover, Flyer];
const EVERY: &[ControllerKind] = &[Walker, Hover, Skater, Flyer];

/// Lists families, each named for its function.
macro_rules! families {
    ($($module:ident::$name:ident for $controllers:expr,)+) => {
        &[$(Family { name: stringify!($name), controllers: $controllers, play: $module::$name }),+]
    };
}

/// Every family that needs no data.
pub(crate) const FAMILIES: &[Family] = families![
    stairs::stairs_up for ON_FOOT,
    stairs::stairs_down for ON_FOOT,
    stairs::spiral_stairs for ON_FOOT,
    steps::kerb_on_slope for ON_FOOT,
    steps::glancing_kerb for ON_FOOT,
    steps::low_step for ON_FOOT,
    steps::high_step for ON_GROUND,
    steps::receding_wall for ON_FOOT,
    steps::ramp for ON_FOOT,
    steps::steep_slope for ON_FOOT,
    floors::crack for ON_FOOT,
    floors::floor_seams for ON_GROUND,
    floors::gutter for ON_FOOT,
    floors::ledge for ON_FOOT,
    floors::narrow_ledge for ON_FOOT,
    passages::wall_seams for STEERED,
    passages::door for EVERY,
    passages::small_door for EVERY,
    passages::wedge for STEERED,
    movers::turntable for ON_GROUND,
    movers::lift for ON_FOOT,
    movers::fast_wall for EVERY,
    movers::paddle for EVERY,
    movers::piston for EVERY,
    movers::crusher for ON_GROUND,
    gravity::flip for ON_FOOT,
    gravity::thin_edge for ON_FOOT,
    gravity::close_planets for ON_FOOT,
    gravity::planet_crease for ON_FOOT,
    gravity::faceted_planet for ON_FOOT,
    gravity::impact for ON_GROUND,
];
