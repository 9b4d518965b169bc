//! Which surfaces a query passes through.

use glam::Vec3;

use super::{Groups, Hit, SurfaceId};

/// The surfaces that a cast or a sweep passes through. By default, those are only one-way platforms
/// that it meets from behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// A surface that is in any of these groups is ignored.
    pub ignores: Groups,
    /// One more surface to ignore, such as the capsule of the character who asks.
    pub skips: Option<SurfaceId>,
}

impl Filter {
    /// Creates a filter that ignores the surfaces in any of these groups.
    pub fn ignoring(groups: Groups) -> Self {
        Self {
            ignores: groups,
            skips: None,
        }
    }

    /// Also ignores this surface.
    #[must_use]
    pub fn skipping(self, surface: SurfaceId) -> Self {
        Self {
            skips: Some(surface),
            ..self
        }
    }

    /// Returns whether a surface in these groups counts at all. Use it before the narrow phase.
    #[inline]
    pub fn includes(&self, surface: SurfaceId, groups: Groups) -> bool {
        !self.ignores.intersects(groups) && self.skips != Some(surface)
    }

    /// Returns whether `hit` stops something that moves along `direction`.
    ///
    /// A one-way platform stops only what comes against its direction, and meets its front.
    #[inline]
    pub fn stops(&self, hit: &Hit, direction: Vec3) -> bool {
        let is_against = |one_way: Vec3| direction.dot(one_way) < 0.0;
        self.includes(hit.surface, hit.groups)
            && hit.is_front()
            && hit.material.one_way.is_none_or(is_against)
    }
}
