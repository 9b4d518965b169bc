//! Mantling: pulling up onto a ledge.
//!
//! A mantle starts when the character pushes into a wall, and these steps find a ledge on it:
//!
//! 1. Raycast down behind the wall's face, from the height that the character can reach.
//! 2. Test the way up, and then in, with the whole capsule. That proves that there is room.
//!
//! The body then follows the same way, in the frame of the ledge.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::require;
use crate::collision::{Groups, Ray, SurfaceId};
use crate::motion::{
    ControllerKind, Move, MoveContext, MoveId, MoveRole, MoveStatus, Reason, Stance, Wall,
};

/// The stick must point into the wall by more than this.
const MIN_PUSH: f32 = 0.3;
/// The distances behind the wall's face at which a ledge is sought, in body radii. The later ones
/// find the top of a wall that leans back, and of a thin fence.
const LEDGE_INSETS_RADII: [f32; 4] = [1.0, 2.0, 3.5, 0.25];
/// The last distance that is tried, from the exact face, in body radii. No thinner fence is mantled.
const THIN_FENCE_INSET_RADII: f32 = 0.02;
/// The gap under the capsule as it moves over the ledge, in body radii.
const CLEARANCE_RADII: f32 = 0.05;
/// A way is clear if the capsule ends within this many body radii of its goal.
const ARRIVAL_RADII: f32 = 0.1;
/// The farthest that the body drops onto the ledge at the end, in body radii.
const MAX_DROP_RADII: f32 = 1.0;
/// Water must be this deep for a character to climb out of it, as a fraction of its height.
const MIN_WATER_DEPTH: f32 = 0.3;
/// The highest bank above water that a character climbs onto, as a fraction of its height.
const MAX_BANK_HEIGHT: f32 = 0.6;
/// A mantle that something has blocked is given up after this many times `mantle_time`.
const TIMEOUT_FACTOR: f32 = 1.5;
/// A mantle ends within this fraction of a tick's travel from its goal, so that rounding adds no tick.
const ARRIVAL_FRACTION: f32 = 0.1;

/// Pulls the character up onto a ledge: from a jump, from water, or at the top of a climb.
pub(super) struct Mantle;

/// The ledge that is being mantled.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledge {
    surface: SurfaceId,
    /// Where the centre of the lower sphere ends, in the surface's frame.
    goal: Vec3,
    /// The horizontal unit vector into the wall, in the surface's frame.
    inward: Vec3,
    /// The speed along the way, in m/s.
    speed: f32,
}

impl Move for Mantle {
    type State = Ledge;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.character().wall.is_some() && context.character().ground.is_none()
    }

    fn start(&self, ledge: &mut Ledge, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(self.is_relevant(context) && context.controller() != Some(ControllerKind::Flyer))?;
        let wall = context.character().wall.ok_or(Reason::NoSurface)?;
        let heights = reachable_heights(context, &wall).ok_or(Reason::Unavailable)?;
        let inward = -wall.normal.reject_from_normalized(context.up());
        let inward = inward.normalize_or_zero();
        require(context.stick().dot(inward) > MIN_PUSH)?;

        let radius = context.settings().radius;
        // The wall may have moved since its point was found.
        let on_face = context.center() - wall.normal * radius;
        *ledge = LEDGE_INSETS_RADII
            .into_iter()
            .find_map(|inset| {
                let behind_face = on_face + inward * (inset * radius);
                find_ledge(context, behind_face, inward, &heights)
            })
            .or_else(|| {
                let face = context.cast(Ray::new(context.center(), inward, radius * 2.0))?;
                let behind_face = face.point + inward * (THIN_FENCE_INSET_RADII * radius);
                find_ledge(context, behind_face, inward, &heights)
            })
            .ok_or(Reason::NoSurface)?;
        Ok(())
    }

    fn update(&self, ledge: &mut Ledge, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let settings = context.settings();
        let collision = context.surroundings().collision;
        let start_frame = collision.frame(ledge.surface, context.time());
        let end_frame = collision.frame(ledge.surface, context.end_time());
        let Some((start_frame, end_frame)) = start_frame.zip(end_frame) else {
            return MoveStatus::Finished;
        };
        context.leave_ground(Stance::Mantling);

        let up = start_frame.pose.rotation.conjugate() * context.up();
        let center = start_frame.pose.to_local(context.center());
        let travel = ledge.speed * context.dt();
        let rise = (ledge.goal - center).dot(up).clamp(0.0, travel.max(0.0));
        let next = (center + up * rise).move_towards(ledge.goal, travel - rise);
        context.slide_to(end_frame.pose.to_world(next));
        context.face(end_frame.pose.rotation * ledge.inward);

        let ledge_velocity = end_frame.velocity_at(context.center());
        context.set_ground_velocity(ledge_velocity);
        let is_late = context.elapsed() > settings.mantle_time * TIMEOUT_FACTOR;
        let has_arrived = next.distance(ledge.goal) <= travel * ARRIVAL_FRACTION;
        if !has_arrived && !is_late {
            return MoveStatus::Active;
        }
        context.set_velocity(ledge_velocity);
        context.land(settings.radius * MAX_DROP_RADII);
        MoveStatus::Finished
    }

    fn end(&self, ledge: &mut Ledge, _: &mut MoveContext<'_, '_>, _: Reason) {
        *ledge = Ledge::default();
    }
}

/// The heights above the feet between which a ledge is mantled, in metres.
type Heights = std::ops::Range<f32>;

/// Returns the heights at which the character would mantle now, if there are any.
fn reachable_heights(context: &MoveContext<'_, '_>, wall: &Wall) -> Option<Heights> {
    let settings = context.settings();
    let driver = context.driver();
    if driver == Some(MoveId::Climb) {
        let over_the_top = settings.radius + settings.step_height;
        return Some(0.0..settings.mantle_height.max(over_the_top));
    }
    let upward_speed = (context.velocity() - wall.velocity).dot(context.up());
    let is_free = matches!(driver, None | Some(MoveId::Swim));
    if !is_free || upward_speed < -settings.safe_landing_speed {
        return None;
    }

    let mut reach = if context.is_on_foot() {
        settings.mantle_height
    } else {
        0.0
    };
    let depth = context.immersion().map_or(0.0, |water| water.top);
    if depth > settings.height * MIN_WATER_DEPTH && depth < settings.height {
        reach = reach.max(depth + settings.height * MAX_BANK_HEIGHT);
    }
    let lowest = if driver == Some(MoveId::Swim) {
        0.0
    } else {
        // A ledge that the jump will clear anyway needs no hands.
        let rise_speed = upward_speed.max(0.0);
        let rise_left = rise_speed * rise_speed / (2.0 * context.gravity().length());
        settings.step_height.max(rise_left)
    };
    (lowest < reach).then_some(lowest..reach)
}

/// Returns the ledge on the upright line through `point`, if the capsule can get onto it.
fn find_ledge(
    context: &MoveContext<'_, '_>,
    point: Vec3,
    inward: Vec3,
    heights: &Heights,
) -> Option<Ledge> {
    let radius = context.settings().radius;
    let clearance = radius * CLEARANCE_RADII;
    let up = context.up();
    let center = context.center();
    let point_height = (point - center).dot(up) + radius;
    let origin = point + up * (heights.end + clearance - point_height);
    let top = context.cast(Ray::new(
        origin,
        -up,
        heights.end - heights.start + clearance,
    ))?;
    let is_in_reach = top.distance >= clearance;
    if !is_in_reach || !context.is_walkable(top.normal) || top.groups.intersects(Groups::CHARACTERS)
    {
        return None;
    }

    let goal = top.point + top.normal * radius + up * clearance;
    let rise = (goal - center).dot(up);
    let raised = context.test_slide(center, up * rise);
    let arrived = context.test_slide(raised, goal - raised);
    if arrived.distance(goal) > radius * ARRIVAL_RADII {
        return None;
    }

    let collision = context.surroundings().collision;
    let pose = collision.frame(top.surface, context.time())?.pose;
    Some(Ledge {
        surface: top.surface,
        goal: pose.to_local(arrived),
        inward: pose.rotation.conjugate() * inward,
        speed: (rise + raised.distance(arrived)) / context.settings().mantle_time,
    })
}
