//! The Use button: finding what it would do where a player is, and doing that.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Member;
use crate::PlayerId;
use crate::heist::{Condition, Hands, Heist, LootKind, LootState, Site, TaskKind, Upgrade};
use crate::tuning::{self, DT};

/// How fast progress drains while Use is not held, as a multiple of how fast it fills.
const DRAIN_RATE: f32 = 1.5;
/// Metres below the plane that a thing stands on from which it can still be used.
const BELOW_SURFACE_TOLERANCE: f32 = 0.1;
/// Metres above its site at which a thing is tested for being in the chamber, clear of the wall.
const CHAMBER_TEST_HEIGHT: f32 = 0.5;

/// Something that the Use button does. The window's JSON report shows these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interaction {
    /// Revives this player.
    Revive(PlayerId),
    /// Works on a task of this kind.
    Work(TaskKind),
    /// Opens the strongbox or the cache, or lifts the relic, that has this index in the loot.
    Take(LootKind, u16),
    /// Silences the alarm with this index.
    Silence(u8),
    /// Turns the chamber's gravity toward the wall that the player aims at.
    Switch,
    /// Drops the relic that the player is carrying.
    Drop,
}

impl Interaction {
    /// Returns the seconds for which Use must be held, or `None` if a press is enough.
    pub fn hold_seconds(self) -> Option<f32> {
        match self {
            Self::Revive(_) => Some(tuning::REVIVE_TIME),
            Self::Work(kind) => tuning::hold_seconds(kind),
            Self::Take(LootKind::Strongbox, _) => Some(tuning::STRONGBOX_OPEN_TIME),
            Self::Take(LootKind::Cache, _) => Some(tuning::CACHE_OPEN_TIME),
            Self::Silence(_) => Some(tuning::SILENCE_TIME),
            Self::Take(..) | Self::Switch | Self::Drop => None,
        }
    }
}

impl Member {
    fn is_in_reach(&self, point: Vec3) -> bool {
        point.distance(self.center()) < tuning::USE_REACH
    }

    /// Returns the progress of `prompt` after this tick's input. It is complete at 1 or more.
    fn next_use_progress(&self, prompt: Interaction) -> f32 {
        let Some(seconds) = prompt.hold_seconds() else {
            return f32::from(self.input.use_pressed);
        };
        let progress = if self.inventory.prompt == Some(prompt) {
            self.inventory.use_progress
        } else {
            0.0
        };
        let work = self.loadout().multiplier(Upgrade::Picks) * DT as f32;
        if self.input.use_held {
            progress + work / seconds
        } else {
            (progress - DRAIN_RATE * work / seconds).max(0.0)
        }
    }
}

impl Heist {
    pub(crate) fn update_interactions(&mut self) {
        // These are copies, so a player who is revived in this loop does not act until the next tick.
        let members = Vec::from_iter(self.crew.iter().map(|(id, member)| (id, *member)));
        for (player, member) in members {
            let prompt = self.find_interaction(player, &member);
            let progress = prompt.map_or(0.0, |prompt| member.next_use_progress(prompt));
            let inventory = &mut self.crew[player].inventory;
            inventory.prompt = prompt;
            inventory.use_progress = progress.fract();

            let Some(prompt) = prompt else { continue };
            if let Interaction::Take(LootKind::Strongbox, index) = prompt
                && progress > 0.0
            {
                self.trip_strongbox_alarm(index.into());
            }
            if progress >= 1.0 {
                self.complete_interaction(player, &member, prompt);
            }
        }
    }

    /// Returns the first interaction, in order of priority, that is open to a player.
    fn find_interaction(&self, player: PlayerId, member: &Member) -> Option<Interaction> {
        if !member.is_active() || member.inventory.hands(&member.character) == Hands::Limp {
            return None;
        }
        for (other, teammate) in self.crew.iter() {
            let is_down = matches!(teammate.status.condition, Condition::Down(_));
            if other != player && is_down && member.is_in_reach(teammate.center()) {
                return Some(Interaction::Revive(other));
            }
        }
        for task in &self.status.tasks {
            if tuning::hold_seconds(task.kind).is_some()
                && task.site.is_some_and(|site| self.can_work_at(member, site))
            {
                return Some(Interaction::Work(task.kind));
            }
        }
        for (index, alarm) in self.status.alarms.iter().enumerate() {
            if self.tick >= alarm.silenceable_at() && self.can_work_at(member, alarm.site) {
                return Some(Interaction::Silence(index as u8));
            }
        }
        let is_carrying = member.inventory.carrying.is_some();
        for (index, loot) in self.loot().enumerate() {
            let can_take = match loot.kind {
                _ if loot.state != LootState::Lying => false,
                LootKind::Salvage => false,
                LootKind::Relic => !is_carrying && member.is_in_reach(loot.position),
                LootKind::Cache | LootKind::Strongbox => self.can_work_at(member, loot.site()),
            };
            if can_take {
                return Some(Interaction::Take(loot.kind, index as u16));
            }
        }
        if self.can_switch_gravity(member) {
            return Some(Interaction::Switch);
        }
        is_carrying.then_some(Interaction::Drop)
    }

    /// Returns whether a player can work on what stands at `site`.
    ///
    /// They must be on the ground, so that nothing is done in passing, and not behind a wall.
    fn can_work_at(&self, member: &Member, site: Site) -> bool {
        let chamber = &self.layout.chamber;
        let offset = member.center() - site.position;
        member.character.ground.is_some()
            && offset.length() < tuning::USE_REACH
            && offset.dot(site.up) > -BELOW_SURFACE_TOLERANCE
            && chamber.contains(site.above(CHAMBER_TEST_HEIGHT))
                == chamber.contains(member.center())
    }

    /// Raises a strongbox's alarm the first time that anyone works on it.
    fn trip_strongbox_alarm(&mut self, index: usize) {
        let item = &mut self.loot[index];
        if !item.has_raised_alarm {
            item.has_raised_alarm = true;
            let site = item.loot.site();
            self.raise_alarm(site);
        }
    }

    fn complete_interaction(&mut self, player: PlayerId, member: &Member, prompt: Interaction) {
        match prompt {
            Interaction::Revive(teammate) => self.revive_player(teammate),
            Interaction::Work(kind) => self.advance_tasks(|task| {
                task.kind == kind
                    && task
                        .site
                        .is_some_and(|site| member.is_in_reach(site.position))
            }),
            Interaction::Take(_, index) => self.take_loot(player, index.into()),
            Interaction::Silence(index) => self.silence_alarm(index.into()),
            Interaction::Switch => {
                if let Some(aim) = member.input.aim {
                    self.switch_gravity(aim);
                }
            }
            Interaction::Drop => self.release_relic(player, Vec3::ZERO),
        }
    }
}
