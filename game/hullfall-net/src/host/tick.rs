//! One tick of the host.
//!
//! Input becomes recording [`Entry`]s first and commands second, so that a replay runs the same
//! commands as the game did.

use hullfall_sim::{Command, CommandKind, GameEvent, PlayerId};

use super::Host;
use super::snapshots::ReplicatedEntities;
use crate::World;
use crate::crypto::random_u64;
use crate::protocol::{Payload, ToClient};
use crate::recording::Entry;

impl Host {
    pub(super) fn run_tick(&mut self) {
        let tick = self.game.tick();
        let mut entries = self.take_entries();
        let mut commands: Vec<Command> = entries
            .iter()
            .flat_map(|entry| entry.commands(tick))
            .collect();
        self.apply_start_state(&entries, &mut commands);
        if let Some(world) = self.next_world.take() {
            if self.recorder.is_some() {
                entries.push(Entry::for_world(&world));
            }
            commands.push(Command {
                tick,
                player: PlayerId::FIRST,
                kind: CommandKind::Reload(world.arena.clone()),
            });
            self.change_world(world);
        }

        self.game.step(&commands);

        self.record(entries);
        if let Some(heist) = self.game.heist() {
            self.combat_events.extend(heist.combat_events());
        }
        self.send_game_events();
    }

    /// Collects the entries of the next tick.
    fn take_entries(&mut self) -> Vec<Entry> {
        let mut entries = std::mem::take(&mut self.pending_entries);
        for member in self.members.values_mut() {
            if member.is_in_game() {
                member.take_entries(self.game.tick(), &mut entries);
            }
        }
        for entry in &mut entries {
            if let Entry::Controls(_, controls) = entry {
                *controls = controls.in_world(self.game.physics().fleet());
            }
        }
        if let Some(heist) = self.game.heist()
            && heist.is_crew_ready()
            && (self.blocks_on_navigation || heist.is_navigation_ready())
        {
            entries.push(Entry::OpenSphere);
        }
        entries
    }

    /// Adds the commands that give the start state, if one is set, to the first player who joins in
    /// `entries`.
    fn apply_start_state(&mut self, entries: &[Entry], commands: &mut Vec<Command>) {
        let tick = self.game.tick();
        for entry in entries {
            if let Entry::Join(player) = *entry
                && let Some(start) = self.next_start_state.take()
            {
                let kinds = [
                    CommandKind::SetController(start.controller),
                    CommandKind::SetCharacter(Box::new((start.character, start.settings))),
                ];
                commands.extend(kinds.map(|kind| Command { tick, player, kind }));
            }
        }
    }

    /// Makes `world` the current one, and tells every client to load it.
    fn change_world(&mut self, world: World) {
        self.world = world;
        self.world_number += 1;
        self.run_id = random_u64();
        self.entities = ReplicatedEntities::default();
        for member in self.members.values_mut() {
            member.forget_world();
        }
        self.broadcast(&self.world_message());
    }

    /// Records the tick that has just run. If that fails, the recording stops and the game goes on.
    fn record(&mut self, entries: Vec<Entry>) {
        let Some(recorder) = &mut self.recorder else {
            return;
        };
        if let Err(problem) = recorder.record_tick(entries, &self.game) {
            self.recorder = None;
            // The cause may name the host's files, so guests are not told it.
            self.announce("Recording has stopped.");
            self.log.push(problem.to_string());
            self.recording_problem = Some(problem);
        }
    }

    fn send_game_events(&mut self) {
        let have_goals_changed = self.game.events().iter().any(|event| {
            matches!(
                event,
                GameEvent::Collected { .. } | GameEvent::Checkpoint { .. }
            )
        });
        if have_goals_changed {
            self.broadcast(&self.goals_message());
        }
        let zone = |player: PlayerId| self.game.zone_of(player).0.zone();
        for &event in self.game.events() {
            for (&peer, member) in &self.members {
                let is_relevant = match event {
                    // A position in one zone means nothing in another.
                    GameEvent::Shot { player, .. } | GameEvent::Pinged { player, .. } => {
                        zone(player) == zone(member.seat)
                    }
                    _ => true,
                };
                if is_relevant {
                    let message = Payload::message(&ToClient::Event(event));
                    self.outbox.push((peer, message));
                }
            }
        }
    }
}
