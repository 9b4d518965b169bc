//! The Warden. It keeps to its hall, and each phase adds a way of turning gravity against the crew.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Surroundings, Walker};
use rand::RngExt;
use rand_pcg::Pcg64;

use super::{Attack, Foe, FoeKind, Mind, Reading, Tell};
use crate::heist::{Blast, Heist, Notice, Pull, Way, dice};
use crate::tuning::{self, DT, body, breed, ticks};

/// Seconds after which a slam that has met nothing ends.
const LONGEST_SLAM: f32 = 3.0;
/// Metres over its feet at which its well is.
const WELL_HEIGHT: f32 = 5.5;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(in crate::heist) struct Boss {
    /// One more of these is in play in each phase.
    deck: [Tell; 3],
    attacks: usize,
    /// The ticks at which its well bursts, and at which its slam began.
    burst_at: Option<u64>,
    slamming: Option<u64>,
}

impl Boss {
    pub(in crate::heist) fn new(dice: &mut Pcg64) -> Self {
        let mut deck = [Tell::Heave, Tell::Well, Tell::Slam];
        deck.rotate_left(dice.random_range(0..3u32) as usize);
        deck.swap(1, dice.random_range(1..3u32) as usize);
        Self {
            deck,
            attacks: 0,
            burst_at: None,
            slamming: None,
        }
    }

    /// A volley comes between any two others.
    fn next(&mut self, phase: u8) -> Tell {
        self.attacks += 1;
        if self.attacks % 2 == 1 {
            Tell::Attack
        } else {
            self.deck[self.attacks / 2 % (usize::from(phase) + 1)]
        }
    }
}

impl Heist {
    /// Returns that it is still there.
    pub(super) fn run_boss(&mut self, level: &Level, foe: &mut Foe) -> bool {
        let Some(mut boss) = self.boss else {
            return true;
        };
        let (chamber, here) = (self.layout.chamber, foe.middle());
        let prey = self
            .at_large()
            .filter(|(_, member)| chamber.contains(member.middle()));
        let prey = prey.min_by(|a, b| {
            a.1.middle()
                .distance(here)
                .total_cmp(&b.1.middle().distance(here))
        });
        let prey = prey.map(|(player, member)| (player, member.reading));
        foe.is_asleep = false;
        foe.mind = prey.map_or(Mind::Patrol { until: 0 }, |(player, prey)| Mind::Hunt {
            player,
            at: prey.position,
            seen: self.tick,
        });

        let phase = tuning::BOSS_PHASES
            .iter()
            .filter(|&&part| foe.health < foe.full_health * part)
            .count() as u8;
        if phase > std::mem::replace(&mut self.board.boss_phase, phase) {
            self.notices.push(Notice::BossPhase(phase));
            // Its new attack comes next, so that a quick crew sees it too.
            boss.attacks = usize::from(phase) * 2 - 1;
            self.call_wave();
        }
        let mut input = prey.map_or(Input::default(), |(_, prey)| {
            let is_walking = matches!(foe.attack, Attack::Resting(_)) && boss.burst_at.is_none();
            // It keeps the room that a slam needs.
            let stride = ((prey.position.distance(here) - breed(FoeKind::Warden).distance) * 0.5)
                .trunc()
                .clamp(-1.0, 1.0);
            Input::default()
                .heading(prey.position - here)
                .moving([0.0, stride * f32::from(is_walking)])
        });
        self.bring_to_bear(
            level,
            foe,
            &mut boss,
            prey.map(|(_, prey)| prey),
            &mut input,
        );
        self.end_attacks(level, foe, &mut boss, &mut input);

        // What it does to its hall does not move it.
        let floor = chamber.pose.rotation * Vec3::NEG_Y * tuning::player().power_strength;
        let (around, settings) = (
            Surroundings::new(&floor, &level.world, self.time() - DT, DT),
            body(foe.kind),
        );
        Walker::new(settings)
            .unwrap_or_default()
            .step(&mut foe.character, &input, &around);
        let middle = foe.middle();
        foe.character.position += Some(chamber.confine(middle, settings.radius) - middle)
            .filter(|back| back.length() > 0.01)
            .unwrap_or_default();
        self.boss = Some(boss);
        true
    }

    fn bring_to_bear(
        &mut self,
        level: &Level,
        foe: &mut Foe,
        boss: &mut Boss,
        prey: Option<Reading>,
        input: &mut Input,
    ) {
        let (tick, is_busy) = (self.tick, boss.burst_at.or(boss.slamming).is_some());
        foe.attack = match (foe.attack, prey) {
            (Attack::Resting(until), Some(_)) if tick >= until && !is_busy => {
                let (tell, strikes) = (
                    boss.next(self.board.boss_phase),
                    tick + ticks(breed(foe.kind).warning),
                );
                let way = dice::pick(&mut self.dice, Way::all().filter(|&way| way != Way::DOWN))
                    .unwrap_or(Way::DOWN);
                let (pull, seconds) = match tell {
                    Tell::Heave => (Pull::Heave(way), tuning::HEAVE.1),
                    Tell::Well => (
                        Pull::Well(foe.character.position + foe.character.up * WELL_HEIGHT),
                        tuning::WELL.1,
                    ),
                    _ => return foe.attack = Attack::Warning(tell, strikes),
                };
                self.board
                    .fixtures
                    .schedule(pull, tick, (strikes, strikes + ticks(seconds)));
                Attack::Warning(tell, strikes)
            }
            (Attack::Warning(Tell::Attack, until), _) if tick >= until => {
                Attack::Firing(breed(foe.kind).shots + self.board.boss_phase * 2, tick)
            }
            (Attack::Warning(Tell::Slam, until), Some(prey)) if tick >= until => {
                let mark = prey
                    .landing
                    .map_or(prey.position, |(point, normal)| point + normal * 0.1);
                *input = input
                    .aiming(mark - foe.character.position)
                    .press(Button::Directional);
                foe.character.velocity = foe.character.up * 4.0;
                boss.slamming = Some(tick);
                self.rest(foe.kind)
            }
            (Attack::Warning(tell, until), _) if tick >= until => {
                // It takes every power in the hall. Using one again is the way out.
                let chamber = self.layout.chamber;
                let within = self.crew.values_mut().filter(|one| {
                    tell != Tell::Slam && one.is_at_large() && chamber.contains(one.middle())
                });
                within.for_each(|member| member.character.powers.reset());
                boss.burst_at = (tell == Tell::Well).then_some(tick + ticks(tuning::WELL.1));
                self.rest(foe.kind)
            }
            (Attack::Firing(..), Some(prey)) => self.go_on_firing(level, foe, &prey),
            (Attack::Firing(..), None) => self.rest(foe.kind),
            (other, _) => other,
        };
    }

    fn end_attacks(&mut self, level: &Level, foe: &Foe, boss: &mut Boss, input: &mut Input) {
        let (tick, here) = (self.tick, foe.middle());
        let has_arrived = |began: &mut u64| {
            let is_on_prey = self
                .at_large()
                .any(|(_, member)| member.middle().distance(here) < 3.0);
            let has_landed =
                foe.character.ground.is_some() && foe.character.velocity.length() < 5.0;
            tick > *began + ticks(0.5)
                && (is_on_prey || has_landed || tick > *began + ticks(LONGEST_SLAM))
        };
        if boss.slamming.take_if(has_arrived).is_some() {
            *input = input.press(Button::ResetGravity);
            self.blast_crew(level, Blast::Shockwave, here, tuning::SHOCKWAVE.1);
        }
        if boss.burst_at.take_if(|due| tick >= *due).is_some() {
            let at = foe.character.position + foe.character.up * WELL_HEIGHT;
            self.blast_crew(level, Blast::Shockwave, at, tuning::SHOCKWAVE.1);
        }
    }
}
