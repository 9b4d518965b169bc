//! Flights of stairs.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use anydown::glam::{Quat, Vec3};

use crate::generator::Verdict;
use crate::generator::case::Case;
use crate::generator::layout::{Block, FAR, Layout, WIDE, block, floor};
use crate::generator::run::Run;

/// The number of steps in a straight flight.
const STEPS: u32 = 6;
/// The number of steps in a spiral. They go less than half way round, so headroom is never short.
const SPIRAL_STEPS: u32 = 8;
/// The thickness of a tread that is a board, in metres.
const BOARD: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
enum Style {
    /// Slabs that are stacked on one another.
    Stacked,
    /// Columns that stand side by side.
    Columns,
    /// Boards with nothing between them.
    OpenRisers,
    /// Boards that overhang the risers.
    Nosings,
    /// Steps whose front edge is cut at 45°.
    Bevelled,
}

/// A straight flight that climbs along +X from the origin to a wide landing.
struct Flight {
    layout: Layout,
    /// The X of the last riser.
    length: f32,
    height: f32,
}

impl Flight {
    fn draw(case: &mut Case) -> Self {
        use Style::{Bevelled, Columns, Nosings, OpenRisers, Stacked};
        let style = case.choose("style", &[Stacked, Columns, OpenRisers, Nosings, Bevelled]);
        let (rises, treads) = if case.toss("steep") {
            (0.18..0.28, 0.2..0.3)
        } else {
            (0.06..0.2, 0.26..0.6)
        };
        let rise = case.draw("rise", rises);
        let tread = case.draw("tread", treads);
        let trim = case.draw("trim", 0.01..0.04);

        let mut blocks = vec![floor()];
        for step in 0..STEPS {
            let front = step as f32 * tread;
            let back = if step + 1 == STEPS {
                FAR
            } else {
                front + tread
            };
            let top = (step + 1) as f32 * rise;
            let board = block(front - trim..back, top - BOARD..top, WIDE);
            match style {
                Stacked => blocks.push(block(front..FAR, top - rise..top, WIDE)),
                Columns => blocks.push(block(front..back, 0.0..top, WIDE)),
                OpenRisers => blocks.push(board),
                Nosings => blocks.extend([board, block(front..back, 0.0..top - BOARD, WIDE)]),
                Bevelled => blocks.extend(bevelled_step(front, top, trim)),
            }
        }
        Self {
            layout: Layout::of_blocks(blocks),
            length: (STEPS - 1) as f32 * tread,
            height: STEPS as f32 * rise,
        }
    }

    /// Returns an upper bound on the way from one side to the other along `heading`, in metres.
    fn crossing(&self, heading: Vec3) -> f32 {
        ((self.length + 1.4) / heading.x.abs()).hypot(self.height)
    }
}

/// Returns a step whose corner is replaced by a square bar, turned so that one face is the bevel.
fn bevelled_step(front: f32, top: f32, bevel: f32) -> [Block; 3] {
    let half_side = bevel / SQRT_2;
    let bar = block(-half_side..half_side, -half_side..half_side, WIDE)
        .turned(Quat::from_rotation_z(FRAC_PI_4))
        .shifted([front + bevel, top - bevel, 0.0]);
    [
        block(front..FAR, 0.0..top - bevel, WIDE),
        block(front + bevel..FAR, top - bevel..top, WIDE),
        bar,
    ]
}

/// Climbs a flight at any angle, without leaving the ground.
pub(super) fn stairs_up(case: &mut Case) -> Verdict {
    let flight = Flight::draw(case);
    let heading = case.draw_heading(60.0);
    let mut run = Run::new(case, &flight.layout, [-0.8, 0.0, 0.0], heading);
    let start = run.settle()?;
    run.travel(heading, flight.crossing(heading), |feet| {
        feet.x > flight.length + 0.6
    })?;
    run.require_rest_at(flight.height)?;
    run.require_grounded_since(start)
}

/// Descends a flight at any angle. No step is high enough to fall from.
pub(super) fn stairs_down(case: &mut Case) -> Verdict {
    let flight = Flight::draw(case);
    let heading = -case.draw_heading(60.0);
    let feet = [flight.length + 0.6, flight.height, 0.0];
    let mut run = Run::new(case, &flight.layout, feet, heading);
    let start = run.settle()?;
    run.travel(heading, flight.crossing(heading), |feet| feet.x < -0.8)?;
    run.require_rest_at(0.0)?;
    run.require_grounded_since(start)
}

/// Follows a circle up or down a spiral round a post at the origin.
pub(super) fn spiral_stairs(case: &mut Case) -> Verdict {
    // At a higher speed, the character could not accelerate enough to stay on the circle.
    case.draw_speed(0.2..4.0);
    let outer_radius = case.draw("outer_radius", 1.8..2.8);
    let path_radius = outer_radius * 0.6;
    let rise = case.draw("rise", 0.14..0.24);
    let step_angle = case.draw("tread", 0.24..0.35) / path_radius;
    let thickness = case.choose("thickness", &[BOARD, rise]);
    let climbs = case.toss("climbs");

    // Angles are about Y from +X, so the spiral first climbs toward −Z.
    let mut blocks = vec![floor(), block(-0.15..0.15, 0.0..5.0, -0.15..0.15)];
    for step in 0..SPIRAL_STEPS {
        let top = (step + 1) as f32 * rise;
        let is_landing = step + 1 == SPIRAL_STEPS;
        let depth = if is_landing {
            2.0
        } else {
            outer_radius * step_angle.tan()
        };
        let tread = block(0.0..outer_radius, top - thickness..top, -depth..0.0);
        blocks.push(tread.turned(Quat::from_rotation_y(step as f32 * step_angle)));
    }
    let height = SPIRAL_STEPS as f32 * rise;
    let margin = 0.5 / path_radius;
    let top_angle = (SPIRAL_STEPS - 1) as f32 * step_angle + margin;
    let on_circle = |angle: f32| Quat::from_rotation_y(angle) * Vec3::X * path_radius;
    let mut ends = [on_circle(-margin), on_circle(top_angle) + Vec3::Y * height];
    if !climbs {
        ends.reverse();
    }
    let [start, goal] = ends;

    let axis = if climbs { Vec3::Y } else { Vec3::NEG_Y };
    let direction = |feet: Vec3| {
        let (outward, radius) = feet.with_y(0.0).normalize_and_length();
        (axis.cross(outward) + outward * (path_radius - radius) * 2.0).normalize()
    };
    let has_arrived = |feet: Vec3| {
        let is_near = (feet - goal).with_y(0.0).length() < 0.8;
        is_near && (feet - goal).dot(direction(goal)) > 0.0
    };
    let mut run = Run::new(case, &Layout::of_blocks(blocks), start, direction(start));
    let first_tick = run.settle()?;
    let distance = ((top_angle + margin) * path_radius).hypot(height);
    run.steer(direction, distance, has_arrived)?;
    run.require_rest_at(goal.y)?;
    run.require_grounded_since(first_tick)
}
