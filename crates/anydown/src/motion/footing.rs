//! What counts as ground, and how a body finds it.

use glam::Vec3;

use super::body::Body;
use super::{Ground, Settings};
use crate::collision::{Hit, Ray};
use crate::space::planes::HalfSpaces;

/// Degrees allowed over `max_slope`, so that rounding never refuses a slope of exactly that.
const SLOPE_MARGIN: f32 = 0.1;
/// Metres in from an edge at which its top is looked for: near for a rail, farther for a bevel.
const TREAD_PROBES: [f32; 2] = [0.02, 0.08];

/// Gravity that turns this many radians in a stride belongs to other ground, which must be fallen to.
pub(super) const OTHER_GROUND: f32 = 1.05;

/// Ground, with its velocity where it is touched.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) ground: Ground,
    pub(super) velocity: Vec3,
}

impl Footing {
    pub(super) fn on(hit: &Hit, point: Vec3, normal: Vec3) -> Self {
        Self {
            ground: Ground {
                surface: hit.surface,
                point,
                normal,
                vert: hit.vert,
            },
            velocity: hit.velocity,
        }
    }
}

/// Judges surfaces against one up.
#[derive(Clone, Copy)]
pub(super) struct Slopes {
    /// Against gravity. The body's own up may lag behind it.
    pub(super) up: Vec3,
    least_cosine: f32,
    pub(super) steepest_tangent: f32,
    step_height: f32,
}

impl Slopes {
    pub(super) fn new(up: Vec3, settings: &Settings) -> Self {
        let (sin, cos) = libm::sincosf((settings.max_slope + SLOPE_MARGIN).to_radians());
        Self {
            up,
            least_cosine: cos,
            steepest_tangent: sin / cos,
            step_height: settings.step_height,
        }
    }

    /// Lets slopes of up to 75° hold.
    pub(super) fn allow_steep_ground(&mut self) {
        self.least_cosine = self.least_cosine.min(0.26);
    }

    pub(super) fn holds(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.least_cosine
    }

    /// `level`, which is at right angles to up, tilted to run along a slope at the same speed.
    pub(super) fn along(&self, level: Vec3, normal: Vec3) -> Vec3 {
        (level - self.up * (level.dot(normal) / self.up.dot(normal))).normalize_or_zero()
            * level.length()
    }

    /// The ground that the body touches: a gentle slope, the edge of a step, or a groove.
    pub(super) fn footing(&self, body: &Body<'_>) -> Option<Footing> {
        let gentle = body.touching().find(|hit| self.holds(hit.normal));
        gentle
            .map(|hit| Footing::on(hit, hit.point, hit.normal))
            .or_else(|| body.touching().find_map(|hit| self.step_edge(body, hit)))
            .or_else(|| self.groove(body))
    }

    /// A round foot meets the edge of a step at a steep angle. It is ground if it has a tread
    /// behind it and ground no more than a step below; the edge of a cliff lets the body go.
    fn step_edge(&self, body: &Body<'_>, hit: &Hit) -> Option<Footing> {
        (hit.normal.dot(self.up) > 0.01).then_some(())?;
        let gentle_below = |from: Vec3, length: f32| {
            let found = body
                .world
                .cast(&Ray::new(from, -self.up, length), body.time);
            found.filter(|found| found.distance > 0.0 && self.holds(found.normal))
        };
        let inward = -hit
            .normal
            .reject_from_normalized(self.up)
            .normalize_or_zero();
        let tread = TREAD_PROBES.into_iter().find_map(|depth| {
            let rise = depth * self.steepest_tangent.min(2.0) + 0.02;
            gentle_below(hit.point + inward * depth + self.up * rise, rise + 0.02)
        })?;
        gentle_below(body.center, body.radius + self.step_height + 0.01)?;
        let height = (tread.point - hit.point).dot(self.up).max(0.0);
        Some(Footing::on(hit, hit.point + self.up * height, self.up))
    }

    /// Steep faces hold a body between them if the line that they meet in is gentle.
    fn groove(&self, body: &Body<'_>) -> Option<Footing> {
        body.touching().nth(1)?;
        let mut walls = HalfSpaces::default();
        body.touching()
            .rev()
            .for_each(|hit| walls.add(hit.normal, hit.normal.dot(self.up)));
        let normal = walls
            .least_move()?
            .try_normalize()
            .filter(|&normal| self.holds(normal))?;
        let lowest = body
            .touching()
            .max_by(|a, b| a.normal.dot(self.up).total_cmp(&b.normal.dot(self.up)))?;
        Some(Footing::on(
            lowest,
            body.center - normal * body.radius,
            normal,
        ))
    }

    /// Lowers the body by at most `most` metres onto ground, or leaves it where it is.
    pub(super) fn settle(&self, body: &mut Body<'_>, most: f32) -> Option<Footing> {
        let (start, mut left) = (body.center, most);
        for _ in 0..24 {
            left -= body.advance(-self.up, left);
            if let Some(footing) = self.footing(body) {
                return Some(footing);
            }
            if left <= body.slop() {
                break;
            }
            // Something steep is in the way, and there may be ground at the foot of it.
            let slip = left.min(body.radius * 0.25);
            left -= slip;
            body.shift(-self.up * slip);
            if !self.make_room(body, None) {
                break;
            }
        }
        body.center = start;
        body.look();
        None
    }

    /// Backs out of overlaps as a walker should: straight up out of gentle ground, so that nothing
    /// creeps downhill, and out of steep things along `floor` if given, so that none is climbed.
    pub(super) fn make_room(&self, body: &mut Body<'_>, floor: Option<Vec3>) -> bool {
        let start = body.center;
        for _ in 0..6 {
            if body.is_clear() {
                return true;
            }
            let Some(way) = self.way_out(body, floor) else {
                break;
            };
            body.shift(way);
        }
        if body.is_clear() {
            return true;
        }
        body.center = start;
        body.look();
        body.back_out()
    }

    fn way_out(&self, body: &Body<'_>, floor: Option<Vec3>) -> Option<Vec3> {
        let gentle = body.contacts.iter().filter(|hit| self.holds(hit.normal));
        let lift = self.up
            * gentle.fold(0.0, |most, hit| {
                (-hit.distance / hit.normal.dot(self.up)).max(most)
            });
        let mut walls = HalfSpaces::default();
        for hit in body.contacts.iter().rev() {
            let depth = -hit.distance - hit.normal.dot(lift);
            let outward =
                floor.map_or(hit.normal, |floor| hit.normal.reject_from_normalized(floor));
            match outward.length() {
                _ if floor.is_some() && self.holds(hit.normal) => {}
                length if length > 0.05 => walls.add(outward / length, depth / length),
                _ if depth > body.slop() => return None,
                _ => {}
            }
        }
        Some(lift + walls.least_move()?).filter(|way| way.length() < body.radius)
    }
}
