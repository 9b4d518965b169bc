//! The heist's rules, played in small spheres. These tests are inside the crate so that they can set
//! up a situation directly.

mod combat;
mod enemies;
mod key_objective;
mod loot;
mod run;
mod threat;

use std::sync::OnceLock;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input};

use super::combat::Impact;
use super::enemy::Enemy;
use super::*;
use crate::tuning::{self, TICK_RATE, ticks};
use crate::{Command, CommandKind, Game, GameEvent};

const ONE: PlayerId = PlayerId::FIRST;
/// The tasks in which a key objective can end.
const FINALES: [TaskKind; 3] = [TaskKind::SpinUp, TaskKind::Boss, TaskKind::Core];
/// Seconds that make a helper run for a single tick.
const ONE_TICK: f32 = DT as f32;

fn two() -> PlayerId {
    PlayerId::try_from(1).unwrap()
}

fn three() -> PlayerId {
    PlayerId::try_from(2).unwrap()
}

fn small_config(seed: u64) -> HeistConfig {
    HeistConfig {
        spheres: 2,
        radius: 200,
        ..HeistConfig::new(seed)
    }
}

fn final_task(layout: &Layout) -> Task {
    layout.key_stages.last().unwrap()[0]
}

/// Returns the first sphere whose key objective ends in `finale`. Tests share it and its navigation data.
fn arena(finale: TaskKind) -> Arena {
    static CACHE: [OnceLock<(Arena, PendingNavData)>; FINALES.len()] =
        [const { OnceLock::new() }; FINALES.len()];
    let index = FINALES.iter().position(|&kind| kind == finale).unwrap();
    let (arena, _) = CACHE[index].get_or_init(|| {
        let arena = (0..)
            .map(|seed| Arena::from_heist(small_config(seed)).unwrap())
            .find(|arena| final_task(arena.layout().unwrap()).kind == finale)
            .unwrap();
        let nav_data = arena.build_navigation(0, true).unwrap();
        (arena, nav_data)
    });
    arena.clone()
}

fn set_character(character: Character) -> CommandKind {
    CommandKind::SetCharacter(Box::new((character, tuning::player())))
}

/// Returns a hit that does `damage` and knocks its victim nowhere.
fn impact(damage: f32) -> Impact {
    Impact {
        damage,
        direction: Vec3::ZERO,
    }
}

/// A heist under test, with every event that it has reported.
struct Scenario {
    game: Game,
    events: Vec<HeistEvent>,
    combat_events: Vec<CombatEvent>,
    /// Whether waves and offers are held back.
    is_calm: bool,
}

impl Scenario {
    /// Returns a heist that nobody has joined yet.
    fn empty(finale: TaskKind) -> Self {
        Self {
            game: Game::new(arena(finale)),
            events: Vec::new(),
            combat_events: Vec::new(),
            is_calm: false,
        }
    }

    /// Returns a heist whose players have just opened the first sphere.
    fn opened(finale: TaskKind, player_count: usize) -> Self {
        let mut scenario = Self::empty(finale);
        let crew = || PlayerId::all().take(player_count);
        scenario.step(crew().map(|id| (id, CommandKind::Join)));
        let choices = crew().map(|id| (id, CommandKind::Choose(Choice::GoOn)));
        scenario.step(choices.chain([(ONE, CommandKind::OpenSphere)]));
        assert_eq!(scenario.status().phase, Phase::Raid);
        scenario
    }

    /// Returns a heist whose players stand on the plaza, with the entry closed and only marked enemies.
    fn calm(finale: TaskKind, player_count: usize) -> Self {
        let mut scenario = Self::opened(finale, player_count);
        scenario.is_calm = true;
        scenario.take_unmarked_enemies();
        for id in PlayerId::all().take(player_count) {
            scenario.stand(id, scenario.plaza(22.0, id.index() as f32 * 2.0));
        }
        scenario.wait(6.0);
        scenario.events.clear();
        scenario
    }

    fn heist(&mut self) -> &mut Heist {
        self.game.heist_mut()
    }

    fn status(&self) -> &HeistStatus {
        self.game.heist().unwrap().status()
    }

    fn layout(&self) -> Arc<Layout> {
        self.game.heist().unwrap().layout().clone()
    }

    fn player_status(&self, id: PlayerId) -> PlayerStatus {
        *self.status().player(id).unwrap()
    }

    fn inventory(&self, id: PlayerId) -> Inventory {
        *self.game.heist().unwrap().inventory(id).unwrap()
    }

    fn character(&self, id: PlayerId) -> Character {
        self.game.player(id).unwrap().character
    }

    fn task_kinds(&self) -> Vec<TaskKind> {
        self.status().tasks.iter().map(|task| task.kind).collect()
    }

    fn was_anyone_hurt(&self) -> bool {
        let mut events = self.combat_events.iter();
        events.any(|event| matches!(event, CombatEvent::PlayerHurt { .. }))
    }

    fn launched_projectiles(&self) -> Vec<Projectile> {
        let projectiles = self.combat_events.iter().filter_map(|event| match event {
            CombatEvent::Launched { projectile, .. } => Some(*projectile),
            _ => None,
        });
        projectiles.collect()
    }

    fn enemy(&mut self, slot: u16) -> &mut Enemy {
        self.heist().enemies.get_mut(slot).unwrap()
    }

    fn spawn(&mut self, kind: EnemyKind, post: Site) -> u16 {
        self.heist().spawn_enemy(kind, post).unwrap()
    }

    /// Removes the enemies that no task asks for, and returns them.
    fn take_unmarked_enemies(&mut self) -> Vec<Enemy> {
        let slots = self.heist().enemies.slots.iter_mut();
        let taken = slots.filter_map(|slot| slot.take_if(|enemy| enemy.marked_for.is_none()));
        taken.map(|enemy| *enemy).collect()
    }

    /// Returns a site on the flat ground around the entry.
    fn plaza(&self, x: f32, z: f32) -> Site {
        let gate = self.layout().entry.closed_pose;
        Site::new(
            gate.to_world(Vec3::new(x, 11.02, z)),
            gate.rotation * Vec3::Y,
        )
    }

    /// Returns a site in the chamber, `height` metres above its floor.
    fn hall(&self, x: f32, height: f32, z: f32) -> Site {
        let chamber = self.layout().chamber;
        let local = Vec3::new(x, height + 0.02 - chamber.half_extents.y, z);
        Site::new(
            chamber.pose.to_world(local),
            chamber.pose.rotation * Vec3::Y,
        )
    }

    fn step(&mut self, commands: impl IntoIterator<Item = (PlayerId, CommandKind)>) {
        let tick = self.game.tick();
        if self.is_calm {
            self.heist().offer_timers = OfferTimers::new(tick);
            self.reset_threat();
        }
        let commands = commands
            .into_iter()
            .map(|(player, kind)| Command { tick, player, kind });
        self.game.step(&Vec::from_iter(commands));
        for event in self.game.events() {
            if let GameEvent::Heist(event) = event {
                self.events.push(*event);
            }
        }
        self.combat_events
            .extend(self.game.heist().unwrap().combat_events());
    }

    fn reset_threat(&mut self) {
        let heist = self.heist();
        heist.threat = Threat::new(heist.status.depth, heist.crew.count());
    }

    /// Runs one tick with one command.
    fn command(&mut self, id: PlayerId, kind: CommandKind) {
        self.step([(id, kind)]);
    }

    fn stand(&mut self, id: PlayerId, site: Site) {
        self.command(
            id,
            set_character(Character::leaning(site.position, site.up)),
        );
    }

    /// Stands a player `distance` metres outside the exit.
    fn stand_at_exit(&mut self, id: PlayerId, distance: f32) {
        let exit = self.layout().exit;
        self.stand(
            id,
            Site::new(
                exit.wall_point(distance),
                exit.closed_pose.rotation * Vec3::X,
            ),
        );
    }

    fn shift(&mut self, id: PlayerId, down: Vec3) {
        let input = Input::default().aiming(down).press(Button::Directional);
        self.command(id, CommandKind::Input(input));
    }

    /// Sets a player walking, until their next input.
    fn walk(&mut self, id: PlayerId, heading: Vec3) {
        let input = Input::default().heading(heading).moving([0.0, 1.0]);
        self.command(id, CommandKind::Input(input));
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..ticks(seconds) {
            self.step([]);
        }
    }

    /// Runs until `condition` holds, and returns the seconds that it took. Panics after `timeout` seconds.
    #[track_caller]
    fn wait_until(&mut self, timeout: f32, mut condition: impl FnMut(&mut Self) -> bool) -> f32 {
        for elapsed_ticks in 1..=ticks(timeout) {
            self.step([]);
            if condition(self) {
                return elapsed_ticks as f32 / TICK_RATE.get() as f32;
            }
        }
        panic!("it did not happen within {timeout} s");
    }

    #[track_caller]
    fn wait_for_phase(&mut self, timeout: f32, phase: Phase) {
        self.wait_until(timeout, |scenario| scenario.status().phase == phase);
    }

    fn hold(&mut self, id: PlayerId, input: HeistInput, seconds: f32) {
        for _ in 0..ticks(seconds) {
            self.command(id, CommandKind::HeistInput(input));
        }
    }

    fn hold_use(&mut self, id: PlayerId, seconds: f32) {
        let input = HeistInput {
            use_held: true,
            ..HeistInput::default()
        };
        self.hold(id, input, seconds);
    }

    fn press_use(&mut self, id: PlayerId, aim: Option<Vec3>) {
        let input = HeistInput {
            aim,
            use_pressed: true,
            ..HeistInput::default()
        };
        self.hold(id, input, ONE_TICK);
    }

    /// Holds the trigger, aiming at `point`.
    fn fire_at(&mut self, id: PlayerId, point: Vec3, seconds: f32) {
        let input = HeistInput {
            aim: Some((point - eye_position(&self.character(id))).normalize()),
            fire_held: true,
            ..HeistInput::default()
        };
        self.hold(id, input, seconds);
    }

    /// Completes the key objective's stages without playing them, until this task comes first.
    fn skip_to(&mut self, kind: TaskKind) {
        while !self.status().is_unlocked() && self.task_kinds().first() != Some(&kind) {
            self.skip_step();
        }
    }

    /// Completes the whole key objective without playing it.
    fn unlock_exit(&mut self) {
        while !self.status().is_unlocked() {
            self.skip_step();
        }
    }

    fn skip_step(&mut self) {
        self.heist().advance_tasks(Task::is_key);
        self.step([]);
    }

    fn run_out_the_clock(&mut self) {
        self.heist().status.deadline = self.game.tick();
    }

    /// Changes the mode to one in which nobody can be downed.
    fn make_invincible(&mut self) {
        self.heist().config.mode = GameMode::Drill(0);
    }
}
