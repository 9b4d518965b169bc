//! The players in a heist: being hurt, going down, getting up and dying.

use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance};
use serde::{Deserialize, Serialize};

use super::foe::Reading;
use super::{
    Acts, Arms, Condition, Death, Flash, Hands, Heist, Loadout, Notice, Purpose, Standing, Upgrade,
    Use,
};
use crate::PlayerId;
use crate::tuning::{self, DT, ticks};

/// Seconds for which one who is down or dead is told to lie: longer than any heist.
const LYING: f32 = 1e5;

/// What only a player's own client is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pack {
    /// Their weapons.
    pub arms: Arms,
    /// How much of what Use is doing is done, from 0 to 1.
    pub progress: f32,
    /// Credits in their pockets, which are not theirs until they are out.
    pub pocketed: u32,
    /// The index of the relic that they carry.
    pub carrying: Option<u16>,
    /// What Use would do here.
    pub prompt: Option<Use>,
}

impl Pack {
    fn new(loadout: Loadout) -> Self {
        Self {
            arms: Arms::new(loadout),
            progress: 0.0,
            pocketed: 0,
            carrying: None,
            prompt: None,
        }
    }

    /// For a player whose character is this one.
    pub fn hands(&self, character: &Character) -> Hands {
        match self.carrying {
            _ if character.stance == Stance::Ragdoll => Hands::Limp,
            Some(_) => Hands::Full,
            None => Hands::Free,
        }
    }
}

/// One player. The game copies the character in before each tick of the heist, and out after it.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Member {
    pub(crate) character: Character,
    pub(crate) zone: usize,
    pub(crate) acts: Acts,
    pub(super) pack: Pack,
    pub(super) standing: Standing,
    /// They are between the two gates of the sphere that is being robbed.
    pub(super) is_inside: bool,
    pub(super) reading: Reading,
    /// The last ticks at which they were hurt, and shifted.
    pub(super) hurt_at: u64,
    pub(super) shifted_at: Option<u64>,
    pub(super) restarts: u8,
    /// At the end of the last tick.
    health: f32,
}

/// The middle of a player's body.
pub fn middle(character: &Character) -> Vec3 {
    character.position
        + character.up
            * if character.stance == Stance::Ragdoll {
                0.3
            } else {
                0.9
            }
}

/// Where a player's aim begins.
pub fn eyes(character: &Character) -> Vec3 {
    character.position + character.up * tuning::player().eye_height()
}

/// The same motion as `input`, which runs along its heading, with the face turned `toward` something.
pub fn strafing(input: Input, toward: Vec3, up: Vec3) -> Input {
    let Some(toward) = toward.reject_from(up).try_normalize() else {
        return input;
    };
    let way = input
        .heading
        .unwrap_or_default()
        .reject_from(up)
        .normalize_or_zero()
        * input.movement.y;
    input
        .heading(toward)
        .moving([way.dot(toward.cross(up)), way.dot(toward)])
}

impl Member {
    pub(super) fn new(loadout: Loadout, standing: Standing) -> Self {
        Self {
            character: Character::new(Vec3::ZERO, Vec3::NEG_Z),
            zone: 0,
            acts: Acts::default(),
            pack: Pack::new(loadout),
            standing,
            is_inside: false,
            reading: Reading::default(),
            hurt_at: 0,
            shifted_at: None,
            restarts: loadout.level(Upgrade::Restarter),
            health: 100.0,
        }
    }

    pub(super) fn middle(&self) -> Vec3 {
        middle(&self.character)
    }

    pub(super) fn is_alive(&self) -> bool {
        matches!(self.standing.condition, Condition::Up | Condition::Down(_))
    }

    /// They can act on the sphere, and it on them.
    pub(super) fn is_at_large(&self) -> bool {
        self.is_inside && self.standing.condition == Condition::Up
    }

    fn fell(&mut self) {
        self.character.timers.invulnerable = 0.0;
        self.character.hit(100.0, LYING);
        self.character.powers.reset();
    }
}

impl Heist {
    pub(super) fn at_large(&self) -> impl Iterator<Item = (PlayerId, &Member)> {
        self.crew
            .iter()
            .filter(|(_, member)| member.is_at_large())
            .map(|(&id, member)| (id, member))
    }

    /// The blow came from `from`.
    pub(super) fn hurt(&mut self, player: PlayerId, damage: f32, from: Vec3) {
        let Some(member) = self
            .crew
            .get_mut(&player)
            .filter(|member| member.is_at_large())
        else {
            return;
        };
        if member.character.hit(
            damage / member.pack.arms.loadout.factor(Upgrade::Plating),
            0.0,
        ) {
            self.flashes.push(Flash::Hurt {
                player,
                from,
                damage: damage as u8,
            });
        }
    }

    pub(super) fn tend_crew(&mut self) {
        let (tick, is_harmless) = (self.tick, self.contract.purpose != Purpose::Heist);
        let is_anyone_up = self
            .crew
            .values()
            .any(|member| member.standing.condition == Condition::Up);
        for (player, member) in self.members() {
            match member.standing.condition {
                Condition::Up
                    if member.character.health <= 0.0 && member.is_inside && !is_harmless =>
                {
                    self.knock_down(player)
                }
                Condition::Down(_) if member.standing.is_out => self.revive(player),
                Condition::Down(_)
                    if member.restarts > 0
                        && tick >= member.hurt_at + ticks(tuning::LAST_BREATH) =>
                {
                    self.change(player, |member| member.restarts -= 1);
                    self.revive(player);
                }
                Condition::Down(until) if tick >= until => self.kill(player, Death::Wounds),
                Condition::Down(until)
                    if !is_anyone_up && self.crew.values().all(|one| one.restarts == 0) =>
                {
                    let until = until.min(tick + ticks(tuning::LAST_BREATH));
                    self.change(player, |member| {
                        member.standing.condition = Condition::Down(until)
                    });
                }
                Condition::Up => self.change(player, |member| {
                    let health = member.character.health;
                    member.hurt_at = if health < member.health {
                        tick
                    } else {
                        member.hurt_at
                    };
                    let is_mending = tick >= member.hurt_at + ticks(tuning::MENDING.0);
                    let gained = if is_mending {
                        tuning::MENDING.1 * DT as f32
                    } else {
                        0.0
                    };
                    member.health = (health + gained).clamp(1.0, 100.0);
                    member.character.health = member.health;
                }),
                _ => {}
            }
        }
    }

    fn knock_down(&mut self, player: PlayerId) {
        let tick = self.tick;
        self.let_go(player, Vec3::ZERO);
        self.change(player, |member| {
            (member.standing.condition, member.hurt_at) =
                (Condition::Down(tick + ticks(tuning::BLEED_OUT)), tick);
            member.fell();
        });
        self.notices.push(Notice::Downed(player));
    }

    pub(super) fn revive(&mut self, player: PlayerId) {
        let (_, health, grace) = tuning::REVIVE;
        self.change(player, |member| {
            (
                member.standing.condition,
                member.character.health,
                member.health,
            ) = (Condition::Up, health, health);
            (
                member.character.timers.down,
                member.character.timers.invulnerable,
            ) = (0.0, grace);
        });
        self.notices.push(Notice::Revived(player));
    }

    pub(super) fn kill(&mut self, player: PlayerId, death: Death) {
        self.let_go(player, Vec3::ZERO);
        self.change(player, |member| {
            member.standing.lost += std::mem::take(&mut member.pack.pocketed);
            (member.standing.condition, member.restarts) = (Condition::Dead(death), 0);
            member.fell();
        });
        self.notices.push(Notice::Died(player, death));
    }
}
