//! A gravity query, its result, and the trait through which controllers make it.

use glam::Vec3;

use super::{Carry, SourceId};
use crate::space::{FrameId, Placement, vector};

/// The point, time and channel for which gravity is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The position in the world, in metres.
    pub point: Vec3,
    /// The scene time, in seconds.
    pub time: f64,
    /// The query's channel. A source that lists channels acts only on queries that name one of them.
    pub channel: Option<&'a str>,
    /// The frame whose sources and areas are left out, if any.
    pub outside: Option<FrameId>,
}

impl<'a> Query<'a> {
    /// Creates a query at `point` and `time`, on no channel.
    pub fn new(point: impl Into<[f32; 3]>, time: f64) -> Self {
        Self {
            point: vector(point),
            time,
            channel: None,
            outside: None,
        }
    }

    /// Sets the query's channel.
    #[must_use]
    pub fn channel(self, channel: impl Into<Option<&'a str>>) -> Self {
        Self {
            channel: channel.into(),
            ..self
        }
    }

    /// Leaves out the sources and areas that ride on `frame`, so that a ship does not feel its own deck.
    #[must_use]
    pub fn outside(self, frame: impl Into<Option<FrameId>>) -> Self {
        Self {
            outside: frame.into(),
            ..self
        }
    }

    #[inline]
    pub(super) fn leaves_out(&self, placement: &Placement) -> bool {
        self.outside.is_some_and(|frame| placement.rides(frame))
    }
}

/// The result of a gravity query.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The acceleration due to gravity, in m/s².
    pub gravity: Vec3,
    /// The leading source, which is the one that contributes most, if any takes part.
    pub source: Option<SourceId>,
    /// The height above the leading source's ground, in metres. It is zero if there is no source.
    pub height: f32,
    /// The drag of the leading source's layer, per second.
    pub drag: f32,
    /// The velocity toward which drag acts, which is the leading source's own velocity at the point.
    /// The Coriolis acceleration is relative to it too.
    pub drag_velocity: Vec3,
    /// The angular velocity of the turning frame that spin gravity stands for, in rad/s. It is zero
    /// where there is no spin gravity.
    pub spin: Vec3,
}

impl Sample {
    /// Returns the Coriolis acceleration of something that moves at `velocity`, in m/s². A body in
    /// flight feels it in addition to [`Self::gravity`].
    pub fn coriolis(&self, velocity: Vec3) -> Vec3 {
        (velocity - self.drag_velocity).cross(self.spin) * 2.0
    }
}

impl From<Vec3> for Sample {
    fn from(gravity: Vec3) -> Self {
        Self {
            gravity,
            ..Self::default()
        }
    }
}

/// A provider of gravity. Controllers make all their gravity queries through this trait.
pub trait Gravity {
    /// Returns the gravity for `query`.
    fn sample(&self, query: Query<'_>) -> Sample;

    /// Returns how moving frames carry the query's point, during the step of `dt` seconds that
    /// begins at its time. By default nothing does. A wrapper round another `Gravity` must forward this.
    fn carry(&self, _query: Query<'_>, _dt: f64) -> Carry {
        Carry::default()
    }

    /// Returns whether gravity powers are refused at the point and time of the query.
    fn refuses_powers(&self, _query: Query<'_>) -> bool {
        false
    }
}

/// A vector is uniform gravity.
impl Gravity for Vec3 {
    fn sample(&self, _: Query<'_>) -> Sample {
        Sample::from(*self)
    }
}
