//! Validates an off-mesh link by forward simulation, just before it is taken.
//!
//! A copy of the character makes the jump or the shift with the real controller. If it would miss,
//! other run-ups are tried, or a steered flight in place of a free fall.

use glam::Vec3;

use super::pilot::{Pilot, View};
use crate::motion::{Event, Surroundings};
use crate::nav::Move;
use crate::space::quat;

/// Seconds that are rehearsed of a flight that can be steered, and at most of one that cannot.
const HORIZON: [f64; 2] = [0.5, 20.0];
/// Metres by which a landing may miss, and within which no better one is looked for.
const MISS: [f32; 2] = [2.5, 0.8];
/// Other runs that are tried for a jump or a drop: times its speed, and radians to one side.
const VARIATIONS: [(f32, f32); 7] = [
    (1.0, 0.0),
    (0.75, 0.0),
    (1.3, 0.0),
    (0.5, 0.0),
    (1.0, 0.2),
    (1.0, -0.2),
    (2.0, 0.0),
];

/// The pilot with which the next step comes off best; none if it does not come off at all.
pub(super) fn choose(pilot: Pilot, view: &View<'_>) -> Option<Pilot> {
    let step = &view.route.steps[pilot.index];
    if !matches!(step.kind, Move::Jump | Move::Drop) {
        let steered = view
            .agent
            .steers()
            .then_some(pilot.steered())
            .filter(|_| step.run.is_some());
        return [Some(pilot), steered]
            .into_iter()
            .flatten()
            .find(|&pilot| miss(pilot, view).is_some());
    }
    let mut best: Option<(f32, Pilot)> = None;
    for (times, aside) in VARIATIONS {
        let run = quat::from_axis_angle(view.character.up, aside)
            * step.run.unwrap_or(Vec3::ZERO)
            * times;
        let tried = pilot.running(run.clamp_length_max(1.0));
        best = best
            .into_iter()
            .chain(miss(tried, view).map(|miss| (miss, tried)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        if best.is_some_and(|(miss, _)| miss < MISS[1]) {
            break;
        }
    }
    best.map(|(_, pilot)| pilot)
}

/// Metres by which the step would miss; none if that is too many, or it would hurt more than was planned.
fn miss(mut pilot: Pilot, view: &View<'_>) -> Option<f32> {
    let (step, mut character) = (&view.route.steps[pilot.index], *view.character);
    let is_steered = pilot.is_steered(step);
    for tick in 0..(HORIZON[usize::from(!is_steered)] / view.around.dt).min(4000.0) as u32 {
        let around = Surroundings {
            time: view.around.time + view.around.dt * f64::from(tick),
            ..*view.around
        };
        let later = View {
            character: &character,
            around: &around,
            others: &[],
            ..*view
        };
        let Some(input) = pilot.input(&later).map(|input| later.dodging(input)) else {
            let off = character.position - step.position;
            let is_on_it = is_steered
                || (off.length() < MISS[0] && off.dot(step.normal.unwrap_or_default()).abs() < 0.6);
            return is_on_it.then_some(off.length());
        };
        let is_wrong = |event: &Event| match event {
            Event::HardLanding { .. } => view.agent.dodges || is_steered,
            Event::PowerRefused { .. } | Event::PowerEnded { .. } => {
                !is_steered && step.kind.power().is_some()
            }
            _ => false,
        };
        (!super::step(view.agent, &mut character, &input, &around)
            .iter()
            .any(is_wrong))
        .then_some(())?;
    }
    is_steered.then_some(0.0)
}
