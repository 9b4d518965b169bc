//! A ribbon along the recent path of a point.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_anydown::ToBevy;

use crate::session::Session;
use crate::world::figure::ramp;
use crate::world::glow::{Glow, RibbonPoint};

/// The time for which a trail lingers, in seconds.
const LIFETIME: f32 = 0.45;
/// The least time between two of its points, in seconds.
const POINT_INTERVAL: f32 = 0.025;
/// The distances from the camera between which it fades in, in metres.
const FADE_DISTANCES: [f32; 2] = [1.2, 3.2];

struct TrailPoint {
    position: Vec3,
    color: LinearRgba,
    /// The seconds since the point was laid.
    age: f32,
}

/// The points of a trail, from the newest.
#[derive(Default)]
pub(crate) struct Trail(VecDeque<TrailPoint>);

impl Trail {
    /// Ages the trail in air that moves at `wind`, and extends it to `head`. A transparent `color` lays none.
    pub(crate) fn extend(&mut self, head: Vec3, color: LinearRgba, wind: Vec3, session: &Session) {
        let drift = wind * session.dt() + session.origin_shift.unwrap_or_default().to_bevy();
        for point in &mut self.0 {
            point.position += drift;
            point.age += session.dt();
        }
        self.0.retain(|point| point.age < LIFETIME);
        if self
            .0
            .get(1)
            .is_some_and(|point| point.age < POINT_INTERVAL)
        {
            self.0.pop_front();
        }
        let is_laying = color.alpha > 0.0 || self.0.front().is_some_and(|it| it.color.alpha > 0.0);
        if is_laying && session.dt() > 0.0 {
            self.0.push_front(TrailPoint {
                position: head,
                color,
                age: 0.0,
            });
        }
    }

    pub(crate) fn draw(&self, width: f32, glow: &mut Glow) {
        if self.0.len() < 2 {
            return;
        }
        let points = Vec::from_iter(self.0.iter().map(|point| {
            let left = 1.0 - point.age / LIFETIME;
            let distance = glow.camera_distance(point.position);
            let opacity =
                point.color.alpha * left * ramp(FADE_DISTANCES[0], FADE_DISTANCES[1], distance);
            RibbonPoint::new(
                point.position,
                width * left,
                point.color.with_alpha(opacity),
            )
        }));
        glow.ribbon(&points);
    }
}
