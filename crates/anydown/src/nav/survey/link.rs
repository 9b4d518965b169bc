//! Measures the link between two nodes, once for agents of every size.
//!
//! 1. If both nodes are on surfaces, probe the ground between them with raycasts, for the highest
//!    step and the steepest slope.
//! 2. Measure the clearance over that ground, at knee height and at chest height.
//! 3. Measure the clearance round the straight line between the nodes, for flight.

use arrayvec::ArrayVec;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::node::MIN_ROOM;
use super::{KNEE, Node, Survey};
use crate::collision::world::patch::Patch;

/// Metres over a surface at which a standing body's room is measured.
const CHEST: f32 = 1.45;
/// No more metres of room than this are recorded of a link.
pub(in crate::nav) const WIDEST: f32 = 1.05;
/// Ground that strays less than this many metres from a straight line is measured as that line.
const STRAIGHT: f32 = 0.1;
/// Normals with a smaller cosine than this (53°) meet at a corner, and with a smaller one than this, not at all.
const CORNER: [f32; 2] = [0.6, -0.35];
/// Ground that is felt less often than every so many metres lies in voxels that have no passage in them.
/// There, the room over a wall or a ceiling at knee height speaks for that at chest height.
const SPARSE: f32 = 2.1;
/// Points at which the ground is felt along one link, at most.
const MAX_FEELS: usize = 32;
/// Metres above and below the last ground within which the next is looked for.
const PROBE: [f32; 2] = [0.95, 1.3];

/// Lengths are in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::nav) struct Link {
    /// Of the room round the straight line between the two, off the ground.
    pub(in crate::nav) width: u8,
    pub(in crate::nav) is_warded: bool,
    /// With no room at the knee if there is no way along the surface.
    pub(in crate::nav) stride: Stride,
}

/// The way along a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::nav) struct Stride {
    /// The least room at knee height, and at chest height.
    pub(in crate::nav) knee: u8,
    pub(in crate::nav) chest: u8,
    /// The highest step.
    pub(in crate::nav) rise: u8,
    /// Degrees of the steepest slope in the field's gravity; 90 where there is none.
    pub(in crate::nav) slope: u8,
}

impl Link {
    /// Metres round a link that its patch must hold.
    pub(in crate::nav) const MARGIN: f32 = CHEST + WIDEST;

    /// The width, if the balls of room round the two nodes overlap so much that nothing need be asked.
    #[inline]
    pub(in crate::nav) fn sure_width(a: &Node, b: &Node) -> Option<f32> {
        let (apart, most) = (
            a.aloft().distance(b.aloft()),
            a.room.min(b.room).min(WIDEST),
        );
        let along =
            ((apart * apart + a.room * a.room - b.room * b.room) / (2.0 * apart)).clamp(0.0, apart);
        let waist = (a.room * a.room - along * along)
            .max(b.room * b.room - (apart - along) * (apart - along))
            .max(0.0)
            .sqrt();
        (waist >= most * 0.85).then(|| waist.min(most))
    }

    /// Whether there is room for a body of this radius and height to go along the surface.
    #[inline]
    pub(in crate::nav) fn has_headroom(&self, radius: f32, height: f32) -> bool {
        let chest = if height > KNEE + radius {
            radius.max(height - CHEST).min(WIDEST - 0.02)
        } else {
            0.0
        };
        f32::from(self.stride.knee) > radius.min(KNEE - 0.15) * 100.0
            && f32::from(self.stride.chest) >= chest * 100.0
    }
}

fn centimetres(metres: f32) -> u8 {
    (metres * 100.0) as u8
}

/// Where the way from `a` to `b` crosses the edge between their planes, if they meet at a corner.
/// With it comes the step from there that gets a metre away from both.
pub(in crate::nav) fn corner(a: &Node, b: &Node) -> Option<(Vec3, Vec3)> {
    let (cos, middle) = (a.normal.dot(b.normal), a.point.midpoint(b.point));
    (CORNER[1]..CORNER[0]).contains(&cos).then(|| {
        let [over_a, over_b] = [a, b].map(|node| (middle - node.point).dot(node.normal));
        let back = (a.normal * (over_a - cos * over_b) + b.normal * (over_b - cos * over_a))
            / (1.0 - cos * cos);
        (middle - back, (a.normal + b.normal) / (1.0 + cos))
    })
}

/// What has been found so far along a surface, in metres, and as the least cosine of a slope.
struct Tally {
    knee: f32,
    chest: f32,
    rise: f32,
    level: f32,
    is_chest_known: bool,
}

impl Tally {
    /// Each end is a point of the ground, with the step from there that gains a metre of height.
    fn clear(&mut self, patch: &Patch<'_>, from: (Vec3, Vec3), to: (Vec3, Vec3)) -> Option<()> {
        let gap = |height: f32, most: f32| {
            patch.gap(
                from.0 + from.1 * height,
                to.0 + to.1 * height,
                [MIN_ROOM, most],
            )
        };
        self.knee = Some(gap(KNEE, self.knee)).filter(|&room| room > 0.0)?;
        let is_known = self.chest == 0.0 || (self.is_chest_known && self.knee == KNEE - 0.03);
        self.chest = if is_known {
            self.chest
        } else {
            gap(CHEST, self.chest)
        };
        Some(())
    }

    /// Between two points of the ground with their normals. At a crease, each is on the same side of
    /// the other's plane. At a step they are not, and then stairs are told from one high step by halving.
    fn tread(
        &mut self,
        patch: &Patch<'_>,
        a: (Vec3, Vec3),
        b: (Vec3, Vec3),
        lift: Vec3,
    ) -> Option<()> {
        let [over_a, over_b] = [a.1, b.1].map(|normal| (b.0 - a.0).dot(normal));
        let rise = if over_a * over_b > 0.0 {
            over_a.abs().min(over_b.abs())
        } else {
            0.0
        };
        if rise < 0.1 || (b.0 - a.0).reject_from_normalized(lift).length() < 0.25 {
            self.rise = self.rise.max(rise);
            return Some(());
        }
        let middle = ground(patch, a.0.midpoint(b.0), lift)?;
        self.tread(patch, a, middle, lift)
            .and_then(|()| self.tread(patch, middle, b, lift))
    }
}

fn ground(patch: &Patch<'_>, near: Vec3, lift: Vec3) -> Option<(Vec3, Vec3)> {
    patch.ray(near + lift * PROBE[0], -lift, PROBE[0] + PROBE[1])
}

impl Survey<'_> {
    /// `patch` holds all within [`Link::MARGIN`] of the line. The ground is felt every `spacing` metres.
    pub(in crate::nav) fn link(
        &self,
        patch: &Patch<'_>,
        a: &Node,
        b: &Node,
        spacing: f32,
    ) -> Option<Link> {
        let (from, to) = (a.aloft(), b.aloft());
        let along = (a.is_surface() && b.is_surface())
            .then(|| self.stride(patch, a, b, spacing))
            .flatten();
        let (stride, is_straight) = (
            along.map(|(stride, _)| stride),
            along.is_some_and(|(_, is_straight)| is_straight),
        );
        // A surface's own triangles are quickly passed over if no more room is asked for than they leave.
        let most = (a.room.min(b.room) - 0.03).min(WIDEST);
        let known = stride
            .filter(|_| is_straight)
            .map(|stride| f32::from(stride.knee) / 100.0 + 1e-4);
        let width = known
            .or_else(|| Link::sure_width(a, b))
            .unwrap_or_else(|| patch.gap(from, to, [MIN_ROOM, most]));
        // For a body too wide to fly at knee height.
        let chest = |node: &Node| node.point + node.normal * CHEST;
        let stride = stride.or_else(|| {
            let room = match a.is_surface() == b.is_surface() {
                false if width >= most * 0.85 && spacing > SPARSE => WIDEST,
                false if width >= most * 0.85 => {
                    patch.gap(chest(a), chest(b), [KNEE - 0.1, WIDEST])
                }
                _ => 0.0,
            };
            (room > 0.0).then(|| Stride {
                chest: centimetres(room),
                ..Stride::default()
            })
        });
        let is_warded = || a.is_warded || b.is_warded || self.is_warded(from, to);
        (width > 0.0 || stride.is_some()).then(|| Link {
            width: centimetres(width),
            is_warded: is_warded(),
            stride: stride.unwrap_or_default(),
        })
    }

    /// With whether the way is one straight line.
    fn stride(
        &self,
        patch: &Patch<'_>,
        a: &Node,
        b: &Node,
        spacing: f32,
    ) -> Option<(Stride, bool)> {
        let (span, level) = (
            b.point - a.point,
            a.normal.dot(a.up).min(b.normal.dot(b.up)),
        );
        let is_chest_known = spacing > SPARSE && level < 0.4;
        let mut tally = Tally {
            knee: KNEE - 0.03,
            chest: WIDEST,
            rise: 0.0,
            level,
            is_chest_known,
        };
        let mut is_straight = corner(a, b).is_none();
        if let Some((edge, mitre)) = corner(a, b) {
            let is_ground = |point: Vec3| patch.nearest(point, 0.42).is_some();
            let is_direct =
                a.point.distance(edge) + edge.distance(b.point) < span.length() * 1.45 + 0.1;
            (is_direct
                && [edge, edge.midpoint(a.point), edge.midpoint(b.point)]
                    .into_iter()
                    .all(is_ground))
            .then_some(())?;
            tally.clear(patch, (a.point, a.normal), (edge, mitre))?;
            tally.clear(patch, (edge, mitre), (b.point, b.normal))?;
        } else {
            let is_along = |normal: Vec3| span.dot(normal).abs() < span.length() * 0.72 + 0.1;
            (a.normal.dot(b.normal) > 0.0 && (is_along(a.normal) || is_along(b.normal)))
                .then_some(())?;
            let count = (span.length() / spacing)
                .ceil()
                .clamp(2.0, MAX_FEELS as f32 - 1.0);
            // Each point of the ground with the way up from it.
            let (mut last, mut path) = ((a.point, a.normal), ArrayVec::<_, MAX_FEELS>::new());
            path.push(last);
            for index in 1..=count as u32 {
                let part = index as f32 / count;
                let (lift, guess) = (
                    a.normal.lerp(b.normal, part).normalize(),
                    last.0.lerp(b.point, 1.0 / (count + 1.0 - index as f32)),
                );
                let next = if part == 1.0 {
                    (b.point, b.normal)
                } else {
                    ground(patch, guess, lift)?
                };
                tally.tread(patch, last, next, lift)?;
                tally.level = tally
                    .level
                    .min(next.1.dot(a.up.lerp(b.up, part).normalize_or_zero()));
                is_straight &= (next.0 - a.point.lerp(b.point, part)).dot(lift).abs() < STRAIGHT;
                path.push((next.0, lift));
                last = next;
            }
            match is_straight {
                true => tally.clear(patch, (a.point, a.normal), last)?,
                false => path
                    .windows(2)
                    .try_for_each(|pair| tally.clear(patch, pair[0], pair[1]))?,
            }
        }
        let [knee, chest, rise] = [tally.knee, tally.chest, tally.rise].map(centimetres);
        Some((
            Stride {
                knee,
                chest,
                rise,
                slope: libm::acosf(tally.level.clamp(-1.0, 1.0))
                    .to_degrees()
                    .round() as u8,
            },
            is_straight,
        ))
    }
}
