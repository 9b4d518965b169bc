//! Situations in which gravity turns.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Input, Stance};

use crate::generator::case::Case;
use crate::generator::layout::{GRAVITY, Layout, Planet, WIDE, block, floor};
use crate::generator::run::Run;
use crate::generator::{Verdict, require};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Walls {
    One,
    Corridor,
    Corner,
    DeadEnd,
}

/// Flips beside walls, and comes upright on the ceiling. There is always room to turn head over
/// heels along X.
pub(super) fn flip(case: &mut Case) -> Verdict {
    let walls = case.choose(
        "walls",
        &[Walls::One, Walls::Corridor, Walls::Corner, Walls::DeadEnd],
    );
    let ceiling = case.draw("ceiling", 2.2..6.0);
    let right = case.draw("right", 0.31..1.2);
    let mut blocks = vec![
        floor(),
        block(WIDE, ceiling..ceiling + 0.5, WIDE),
        block(WIDE, 0.0..ceiling, right..right + 0.5),
    ];
    if matches!(walls, Walls::Corridor | Walls::DeadEnd) {
        let left = -case.draw("left", 0.31..1.2);
        blocks.push(block(WIDE, 0.0..ceiling, left - 0.5..left));
    }
    if matches!(walls, Walls::Corner | Walls::DeadEnd) {
        let end = case.draw("end", 0.31..1.2);
        blocks.push(block(end..end + 0.5, 0.0..ceiling, WIDE));
    }
    let facing = case.draw_heading(180.0);
    let mut run = Run::new(case, &Layout::of_blocks(blocks), Vec3::ZERO, facing);
    let input = if case.toss("runs") {
        run.forward()
    } else {
        Input::default()
    };
    run.settle()?;
    run.hold(3.0, input.press(Button::Flip))?;
    let tilt = run.state().up.angle_between(Vec3::NEG_Y).to_degrees();
    require!(tilt < 2.0, "is {tilt:.0}° from upright {}", run.place());
    run.require_rest_at(ceiling)
}

/// Holds the ground at speed round both edges of a thin plate, which is a source or is run on with
/// the surface run power.
pub(super) fn thin_edge(case: &mut Case) -> Verdict {
    case.draw_speed(3.0..10.0);
    let thickness = case.choose("thickness", &[0.01, 0.05, 0.1, 0.3]);
    let half = case.draw("width", 3.0..6.0) / 2.0;
    let heading = case.draw_heading(45.0);
    let plate = block(-half..half, -thickness..0.0, WIDE);
    let is_source = case.toss("source");
    let layout = if is_source {
        Layout::of_planets([Planet::Plate(plate)])
    } else {
        Layout::of_blocks([plate])
    };
    let mut run = Run::new(case, &layout, Vec3::ZERO, heading);
    let start = run.settle()?;
    let mut input = run.forward();
    if !is_source {
        input = input.press(Button::SurfaceRun);
    }
    let lap = 4.0 * half + 2.0 * thickness + std::f32::consts::TAU * case.settings.radius;
    run.hold(run.time_for(lap / heading.x), input)?;
    run.require_grounded_since(start)?;
    let mut underneath = run.states.iter().skip_while(|state| state.up.y > -0.9);
    let has_lapped = underneath.any(|state| state.up.y > 0.9);
    require!(has_lapped, "does not go round: is {}", run.place());
    Ok(())
}

/// Jumps toward a planet close overhead, or starts at rest between the two, and lands on one.
pub(super) fn close_planets(case: &mut Case) -> Verdict {
    let radius = case.draw("radius", 4.0..12.0);
    let other_radius = if case.toss("twins") {
        radius
    } else {
        case.draw("other_radius", 4.0..12.0)
    };
    let gap = case.draw("gap", 2.2..5.0);
    let layout = Layout::of_planets([
        Planet::Sphere {
            center: Vec3::NEG_Y * radius,
            radius,
        },
        Planet::Sphere {
            center: Vec3::Y * (gap + other_radius),
            radius: other_radius,
        },
    ]);
    let aside = case.choose("aside", &[0.0, 0.0, 0.05, 0.5]);
    let mut run;
    if case.toss("jumps") {
        // The jump takes the point at which gravity is sampled to about the middle of the gap.
        let height = (gap / 2.0 - case.settings.radius) * case.draw("reach", 0.8..1.2);
        case.settings.jump_speed = (2.0 * GRAVITY * height).sqrt();
        run = Run::new(case, &layout, [aside, 0.0, 0.0], Vec3::X);
        run.settle()?;
        run.hold(1.0, Input::default().press(Button::Jump))?;
    } else {
        let middle = (gap / 2.0 - case.settings.radius).min(gap - case.settings.height);
        run = Run::new(case, &layout, [aside, middle, 0.0], Vec3::X);
    }
    run.hold(6.0, Input::default())?;
    require!(
        run.state().stance == Stance::Grounded,
        "hangs {}",
        run.place()
    );
    run.require_still(Input::default())
}

/// Crosses the crease where two planets overlap.
pub(super) fn planet_crease(case: &mut Case) -> Verdict {
    case.draw_speed(1.0..10.0);
    let radius = case.draw("radius", 6.0..12.0);
    // The crease is in the plane x = 0, and each centre is this many radii from it.
    let offset = case.draw("offset", 0.3..0.85);
    let centers = [-1.0, 1.0].map(|side| Vec3::X * (side * offset * radius));
    let layout = Layout::of_planets(centers.map(|center| Planet::Sphere { center, radius }));
    let mut run = Run::new(case, &layout, centers[0] + Vec3::Y * radius, Vec3::X);
    run.hold(run.time_for(2.0 * radius * offset.asin()), run.forward())?;
    let has_crossed = run
        .states
        .iter()
        .any(|state| state.position.x > centers[1].x);
    require!(has_crossed, "does not cross: is {}", run.place());
    Ok(())
}

/// Runs over a coarse mesh planet, while its up turns about as smoothly as on a sphere.
pub(super) fn faceted_planet(case: &mut Case) -> Verdict {
    /// The most that up may turn for each metre run, in degrees: 2° in a tick at 5 m/s and 60 Hz.
    const MAX_TURN_PER_METRE: f32 = 24.0;
    /// A slower character's up may turn as fast as at this speed, in m/s.
    const REFERENCE_SPEED: f32 = 5.0;
    case.draw_speed(2.0..8.0);
    let radius = case.draw("radius", 10.0..20.0);
    let subdivisions = case.choose("subdivisions", &[1, 1, 2]);
    let layout = Layout::of_planets([Planet::Faceted {
        radius,
        subdivisions,
    }]);
    let heading = case.draw_heading(180.0);
    let mut run = Run::new(case, &layout, Vec3::Y * radius, heading);
    run.hold(0.6, run.forward())?;
    let start = run.states.len();
    run.hold(20.0 / case.speed, run.forward())?;
    run.require_grounded_since(start)?;
    let ticks = run.ticks(0.016);
    let limit = MAX_TURN_PER_METRE * case.speed.max(REFERENCE_SPEED) * run.time_of(ticks) as f32;
    for window in run.states[start..].windows(ticks + 1) {
        let [from, to]: [&Character; 2] = [&window[0], &window[ticks]];
        let turn = from.up.distance(to.up).to_degrees();
        require!(
            turn <= limit,
            "up jerks by {turn:.2}°, over {limit:.2}°, at {:.2}",
            to.position
        );
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fall {
    Unprepared,
    Dodging,
    Ragdoll,
}

/// Hits the floor just after gravity has shifted to any direction. The damage follows from the
/// speed into the floor, and a dodge prevents it.
pub(super) fn impact(case: &mut Case) -> Verdict {
    let fall = case.choose(
        "fall",
        &[
            Fall::Unprepared,
            Fall::Unprepared,
            Fall::Dodging,
            Fall::Ragdoll,
        ],
    );
    let start_speed = case.draw("fall_speed", 12.0..50.0);
    let seconds = case.draw("seconds", 0.14..0.22);
    let pitch = case.draw("gravity_pitch", -90.0..90.0).to_radians();
    let gravity = Quat::from_rotation_z(pitch) * Vec3::X * case.settings.power_strength;
    let sideways = case.draw_heading(180.0) * case.draw("sideways", 0.0..10.0);
    let height = start_speed * seconds - gravity.y * seconds * seconds / 2.0;
    let impact_speed = start_speed - gravity.y * seconds;

    let mut run = Run::new(
        case,
        &Layout::of_blocks([floor()]),
        Vec3::Y * height,
        Vec3::X,
    );
    run.set_velocity(sideways - Vec3::Y * start_speed);
    let mut input = Input::default().aiming(gravity).press(Button::Directional);
    if fall == Fall::Dodging {
        input = input.press(Button::Dodge);
    }
    run.step(input)?;
    if fall == Fall::Ragdoll {
        run.knock_down(2.0);
    }
    run.hold(seconds + 0.3, Input::default())?;

    let excess = impact_speed - case.settings.safe_landing_speed;
    let damage = run.states[0].health - run.state().health;
    if fall == Fall::Dodging {
        require!(
            damage == 0.0,
            "takes {damage:.1} damage in spite of the dodge"
        );
        let has_rolled = run
            .events
            .iter()
            .any(|event| matches!(event, Event::Rolled { .. }));
        require!(has_rolled || excess < 1.5, "does not roll");
        return Ok(());
    }
    // The part of the body that hits first, and the moment within the tick, change the speed.
    let speed_tolerance = if fall == Fall::Ragdoll { 2.5 } else { 1.5 };
    let expected = excess.max(0.0) * case.settings.landing_damage;
    require!(
        (damage - expected).abs() <= speed_tolerance * case.settings.landing_damage,
        "takes {damage:.1} damage at {impact_speed:.1} m/s, not {expected:.1}"
    );
    Ok(())
}
