//! Where things that fall end up, and where pulls pile up.

use glam::Vec3;
use rayon::prelude::*;

use super::spots::{Spot, Spread};
use super::{Note, Site};
use crate::scene::Fault;

/// Steps in a round of sinking, and the most rounds.
const SINKING: (u32, u32) = (16, 48);
/// A round in which a mote gets no farther than this many steps makes its steps shorter.
const STALLED: f32 = 2.0;
/// Metres of step at which it has come to rest.
const RESTING: f32 = 0.04;
/// Gravity may be this many times the strongest of the sources that make it.
const STACKED: f32 = 1.1;

/// Follows gravity with no momentum.
#[derive(Clone, Copy)]
struct Mote {
    position: Vec3,
    /// Where it began this round.
    start: Vec3,
    step: f32,
}

impl Site<'_> {
    pub(super) fn air_notes(&self, ground: &Spread<Spot>, air: &Spread<Vec3>) -> Vec<Note> {
        let (points, reach) = (
            ground
                .all
                .par_iter()
                .map(|spot| spot.foot)
                .chain(air.all.par_iter().copied()),
            air.spacing * 2.0,
        );
        let mut notes: Vec<Note> = points
            .filter_map(|point| self.stack(point, reach))
            .collect();
        let trap = |position: Vec3| {
            let message = format!(
                "whatever falls here stays in mid-air, held by {}",
                self.leader(position)
            );
            Note {
                kind: Fault::Trap,
                position,
                severity: 0.0,
                reach,
                message,
            }
        };
        notes.extend(
            self.rests(air)
                .into_iter()
                .filter(|&rest| self.has_room(rest, self.check.settings.height * 0.5))
                .map(trap),
        );
        notes
    }

    fn stack(&self, position: Vec3, reach: f32) -> Option<Note> {
        let found = self.level.field.explain(self.query(position));
        let [first, second, ..] = found.contributions[..] else {
            return None;
        };
        let parts = found.contributions.iter().filter(|part| part.share > 0.0);
        let (most, strength) = (
            parts
                .map(|part| part.source.strength.abs().max(part.pull.length()))
                .fold(0.0, f32::max),
            found.gravity.length(),
        );
        (second.share > 0.0 && strength > most * STACKED).then(|| {
            let message = format!(
                "`{}` and `{}` add up to {strength:.1} m/s², and neither is over {most:.1}",
                first.source.name, second.source.name
            );
            Note {
                kind: Fault::Stacked,
                position,
                severity: strength / most,
                reach,
                message,
            }
        })
    }

    /// Where motes that meet no solid stop. One that is balanced on a ridge does not: it is never quite on it.
    fn rests(&self, air: &Spread<Vec3>) -> Vec<Vec3> {
        let mut motes = Vec::from_iter(air.all.iter().map(|&position| Mote {
            position,
            start: position,
            step: (air.spacing * 0.5).max(RESTING * 4.0),
        }));
        let mut rests = Vec::new();
        for _ in 0..SINKING.1 {
            for _ in 0..SINKING.0 {
                let gravity = self.gravity(&Vec::from_iter(motes.iter().map(|mote| mote.position)));
                let sink = |(mote, gravity): (Mote, Vec3)| {
                    let way = gravity.try_normalize()? * mote.step;
                    (!self.is_blocked(mote.position, way, 0.0)).then_some(Mote {
                        position: mote.position + way,
                        ..mote
                    })
                };
                motes = motes
                    .into_par_iter()
                    .zip(gravity)
                    .filter_map(sink)
                    .collect();
            }
            for mote in &mut motes {
                mote.step *= if mote.position.distance(mote.start) < mote.step * STALLED {
                    0.35
                } else {
                    1.0
                };
                mote.start = mote.position;
            }
            rests.extend(
                motes
                    .extract_if(.., |mote| mote.step < RESTING)
                    .map(|mote| mote.position),
            );
        }
        rests
    }
}
