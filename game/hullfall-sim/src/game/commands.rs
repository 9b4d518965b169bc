//! Applying commands to the game.

use super::Game;
use super::recovery::Recovery;
use super::zones::Zone;
use crate::heist::Heist;
use crate::lag_compensation::BodyHistory;
use crate::reference_frame::PastCharacter;
use crate::{Arena, CommandKind, PlayerId};

impl Game {
    pub(super) fn apply_command(&mut self, id: PlayerId, command: &CommandKind) {
        let is_sandbox = self.heist.is_none();
        match command {
            CommandKind::Join | CommandKind::Rejoin => {
                self.join(id, matches!(command, CommandKind::Rejoin));
            }
            CommandKind::Leave => self.leave(id),
            CommandKind::Reload(arena) => self.reload(arena),

            CommandKind::Input(input) => {
                if let Some((_, actor)) = self.player_mut(id) {
                    actor.input = *input;
                }
            }
            CommandKind::LateDodge(ticks_ago) => {
                let time = self.time();
                if let Some(player) = &self.seats[id.index()].player
                    && let Some(Zone { arena, physics }) = self.zones.get_mut(&player.zone)
                {
                    let actor = &physics[player.actor];
                    let carry = |past: &PastCharacter| past.carried(arena.level(), physics, time);
                    let dodged = player
                        .history
                        .with_late_dodge((*ticks_ago).into(), actor, carry);
                    physics[player.actor].character = dodged;
                }
            }
            CommandKind::SetCharacter(state) => {
                if let Some((_, actor)) = self.player_mut(id) {
                    let (character, settings) = **state;
                    _ = actor.set_controller(actor.controller(), settings);
                    actor.character = character;
                    self.count_spawn(id);
                }
            }
            CommandKind::Ping(aim) => self.ping(id, aim),

            CommandKind::Shoot(aim) if is_sandbox => self.shoot(id, aim),
            CommandKind::Respawn if is_sandbox => self.request_respawn(id),
            CommandKind::SetController(controller) if is_sandbox => {
                if let Some((_, actor)) = self.player_mut(id) {
                    _ = actor.set_controller(*controller, *actor.settings());
                }
            }
            CommandKind::Shoot(_) | CommandKind::Respawn | CommandKind::SetController(_) => {}

            CommandKind::SetLoadout(loadout) => {
                self.seats[id.index()].loadout = *loadout;
                if let Some(heist) = &mut self.heist {
                    heist.set_loadout(id, *loadout);
                }
            }
            CommandKind::HeistInput(input) => {
                if let Some(member) = self.heist.as_mut().and_then(|heist| heist.member_mut(id)) {
                    member.input = *input;
                }
            }
            CommandKind::Choose(choice) => {
                if let Some(heist) = &mut self.heist {
                    heist.choose(id, *choice);
                }
            }
            CommandKind::OpenSphere => self.open_sphere(),
        }
    }

    /// Replaces the level. Players keep their state in a sandbox, and start again in a heist or after one.
    fn reload(&mut self, arena: &Arena) {
        let mut despawned = Vec::new();
        for id in PlayerId::all() {
            if let Some(state) = self.despawn(id) {
                despawned.push((id, state));
            }
        }
        let had_abilities = self.zones[&0].arena.gives_abilities();
        let old_scene = &self.zones[&0].arena.level().scene;
        self.goals.carry_over(old_scene, &arena.level().scene);
        self.zones = [(0, Zone::new(arena.clone(), self.tick))].into();
        self.spawn_dummies();
        self.body_history = BodyHistory::default();
        self.recovery = Recovery::default();
        for state in self.seats.iter_mut().flat_map(|seat| &mut seat.saved_state) {
            state.leave_level(had_abilities);
        }
        let was_heist = self.heist.is_some();
        self.heist = Heist::new(arena, self.tick);

        for (id, mut state) in despawned {
            state.leave_level(had_abilities);
            self.add_player(id, state);
            if let Some(heist) = &mut self.heist {
                heist.add_member(id, self.seats[id.index()].loadout, false);
                self.spawn_on_bridge(id);
            } else if was_heist {
                self.respawn(id);
            }
        }
    }
}
