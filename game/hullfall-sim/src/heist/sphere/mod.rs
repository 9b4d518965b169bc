//! A sphere as a heist uses it: what is fixed about it, and the mechanisms that change in it.

mod chamber;
mod gate;
mod layout;
mod mechanisms;
mod nav_data;

use anydown::glam::Vec3;
use anydown::worldgen::Socket;
use serde::{Deserialize, Serialize};

pub use self::chamber::{AxisDirection, Chamber, ChamberGravity};
pub use self::gate::{Gate, GateMotion};
pub use self::layout::Layout;
pub use self::mechanisms::{MechanismState, Mechanisms};
pub use self::nav_data::{NavData, PendingNavData};

/// A point at which something stands, and the direction that is up for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The point, which is usually on a surface.
    pub position: Vec3,
    /// The unit vector that is up there.
    pub up: Vec3,
}

impl Site {
    /// Returns the site with this `position` and `up`.
    pub fn new(position: Vec3, up: Vec3) -> Self {
        Self { position, up }
    }

    pub(super) fn of_socket(socket: &Socket) -> Self {
        Self::new(socket.pose.position, socket.pose.rotation * Vec3::Y)
    }

    /// Returns the point that is `height` metres above the site.
    pub fn above(self, height: f32) -> Vec3 {
        self.position + self.up * height
    }
}
