//! Golden hashes: scripted and seeded play, with the state hashed after every tick.
//!
//! If one of these fails, the same commands now give another game, or the state is hashed differently.
//! If that is meant, raise `hullfall_sim::RULES` and copy in the new hashes from the failure.

use std::hash::Hasher;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input};
use anydown::{Level, formats};
use fnv::FnvHasher;
use hullfall_sim::heist::{
    Choice, EnemyState, GameMode, Heist, HeistConfig, HeistInput, Interaction, Loadout, Loot,
    LootKind, Phase, Task, TaskKind, Upgrade, Weapon, eye_position,
};
use hullfall_sim::tuning::{self, ticks};
use hullfall_sim::{AimRay, Arena, Command, CommandKind, Game, PlayerId};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// A game, and a running hash of its state after each tick.
struct Trace {
    game: Game,
    hasher: FnvHasher,
    rng: Pcg64,
}

impl Trace {
    fn new(arena: Arena) -> Self {
        Self {
            game: Game::new(arena),
            hasher: FnvHasher::default(),
            rng: Pcg64::seed_from_u64(1),
        }
    }

    fn step(&mut self, commands: Vec<(PlayerId, CommandKind)>) {
        let tick = self.game.tick();
        let commands = commands
            .into_iter()
            .map(|(player, kind)| Command { tick, player, kind });
        self.game.step(&Vec::from_iter(commands));
        self.hasher.write(&self.game.hash().to_le_bytes());
    }

    fn character(&self, player: PlayerId) -> Character {
        self.game.player(player).unwrap().character
    }

    fn random_input(&mut self) -> Input {
        let rng = &mut self.rng;
        let aim = [(); 3].map(|()| rng.random_range(-1.0..1.0));
        let mut input = Input::default()
            .moving([rng.random_range(-0.7..0.7), rng.random_range(-0.3..1.0)])
            .turning(rng.random_range(-120.0..120.0))
            .aiming(aim);
        for &button in Button::ALL {
            let chance = match button {
                Button::Jump | Button::Dodge | Button::ResetGravity => 0.3,
                _ => 0.05,
            };
            if rng.random_bool(chance) {
                input = input.press(button);
            }
        }
        input
    }

    #[track_caller]
    fn assert_hash(&self, expected: &str) {
        assert_eq!(format!("{:016x}", self.hasher.finish()), expected);
    }
}

fn seat(index: u8) -> PlayerId {
    PlayerId::try_from(index).unwrap()
}

fn teleport(character: Character) -> CommandKind {
    CommandKind::SetCharacter(Box::new((character, tuning::player())))
}

fn sandbox(scene: &str) -> Arena {
    Arena::new(Arc::new(
        Level::new(formats::load(scene).unwrap().scene).unwrap(),
    ))
}

/// Returns a ray from `player` to a random player or loose body.
fn random_aim_ray(trace: &mut Trace, player: PlayerId) -> AimRay {
    let players = trace.game.players();
    let mut targets = Vec::from_iter(players.map(|(_, actor)| actor.character.position));
    targets.extend(trace.game.physics().bodies().map(|body| body.pose.position));
    let target = targets[trace.rng.random_range(0..targets.len() as u32) as usize];
    let character = trace.character(player);
    AimRay {
        direction: target + character.up * 0.2 - eye_position(&character),
        ticks_ago: trace.rng.random_range(0..20),
    }
}

fn random_sandbox_command(trace: &mut Trace, player: PlayerId) -> Option<CommandKind> {
    let roll = trace.rng.random_range(0..2000u32);
    if trace.game.player(player).is_none() {
        return match roll {
            0..20 => Some(CommandKind::Join),
            20..60 => Some(CommandKind::Rejoin),
            _ => None,
        };
    }
    Some(match roll {
        0..80 => CommandKind::Input(trace.random_input()),
        80..100 => CommandKind::Shoot(random_aim_ray(trace, player)),
        100..110 => CommandKind::Ping(random_aim_ray(trace, player)),
        110..190 => CommandKind::LateDodge(trace.rng.random_range(0..20)),
        190..193 => CommandKind::SetController(ControllerKind::Walker),
        193 => CommandKind::SetController(ControllerKind::Skater),
        194 => CommandKind::SetController(ControllerKind::Hover),
        195..198 => CommandKind::Respawn,
        198 => CommandKind::Leave,
        199..202 => {
            let markers = &trace.game.level().scene.markers;
            let index = trace.rng.random_range(0..markers.len().max(1) as u32);
            let position = markers.get(index as usize)?.position(trace.game.time());
            teleport(Character::new(position, Vec3::X))
        }
        _ => return None,
    })
}

#[test]
fn three_players_in_the_sandbox() {
    let mut trace = Trace::new(sandbox("foundry"));
    for next_scene in ["foundry", "cosmos", "skatepark", "foundry"] {
        for _ in 0..ticks(40.0) {
            let mut commands = Vec::new();
            for player in PlayerId::all().take(3) {
                if let Some(kind) = random_sandbox_command(&mut trace, player) {
                    commands.push((player, kind));
                }
            }
            trace.step(commands);
        }
        trace.step(vec![(
            PlayerId::FIRST,
            CommandKind::Reload(sandbox(next_scene)),
        )]);
    }
    trace.assert_hash("89b9e8e57f96b2ed");
}

/// The player who follows the script. It teleports to each objective, and is healed when it is low.
const RUNNER: PlayerId = PlayerId::FIRST;

/// A heist with two players: the runner, and an escort who moves and fights at random near it.
struct Script {
    trace: Trace,
    escort: PlayerId,
    is_escort_fighting: bool,
}

impl Script {
    /// Opens the first sphere, and puts the runner inside it.
    fn start(arena: Arena) -> Self {
        let escort = seat(1);
        let everything = Weapon::ALL
            .into_iter()
            .fold(Loadout::default(), Loadout::with);
        let everything = Upgrade::ALL
            .into_iter()
            .fold(everything, |loadout, upgrade| loadout.upgraded(upgrade, 1));
        let mut script = Self {
            trace: Trace::new(arena),
            escort,
            is_escort_fighting: false,
        };
        script.trace.step(vec![
            (RUNNER, CommandKind::Join),
            (escort, CommandKind::Join),
            (escort, CommandKind::SetLoadout(everything)),
        ]);
        script.open_sphere();
        script
    }

    fn heist(&self) -> &Heist {
        self.trace.game.heist().unwrap()
    }

    fn open_sphere(&mut self) {
        self.trace.step(vec![
            (RUNNER, CommandKind::Choose(Choice::GoOn)),
            (self.escort, CommandKind::Choose(Choice::GoOn)),
            (RUNNER, CommandKind::OpenSphere),
        ]);
        assert_eq!(self.heist().status().phase, Phase::Raid);
        let entry = self.heist().layout().entry.closed_pose;
        let plaza = entry.to_world(Vec3::new(22.0, 11.02, 0.0));
        self.stand(plaza, entry.rotation * Vec3::Y);
        self.is_escort_fighting = true;
        self.act(HeistInput::default(), 15.0);
    }

    fn escort_commands(&mut self) -> Vec<CommandKind> {
        let mut commands = Vec::new();
        let escort = self.trace.character(self.escort);
        if self.trace.game.tick().is_multiple_of(ticks(8.0)) {
            let mut character = self.trace.character(RUNNER);
            character.health = escort.health;
            commands.push(teleport(character));
        }
        if self.trace.rng.random_bool(0.03) {
            commands.push(CommandKind::Input(self.trace.random_input()));
        }
        let enemies = self.heist().enemies().flatten();
        let nearest = enemies
            .filter(|enemy| enemy.state != EnemyState::Dead)
            .map(|enemy| enemy.center() - eye_position(&escort))
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let rng = &mut self.trace.rng;
        commands.push(CommandKind::HeistInput(HeistInput {
            aim: nearest.and_then(Vec3::try_normalize),
            ticks_ago: rng.random_range(0..20),
            fire_held: rng.random_bool(0.03),
            melee_pressed: rng.random_bool(0.005),
            reload_pressed: rng.random_bool(0.001),
            swap_pressed: rng.random_bool(0.005),
            ..HeistInput::default()
        }));
        commands
    }

    /// Runs one tick, in which the runner gives `command`.
    fn step(&mut self, command: CommandKind) {
        let mut commands = Vec::new();
        let mut runner = self.trace.character(RUNNER);
        if runner.health < 70.0 {
            runner.health = 100.0;
            commands.push((RUNNER, teleport(runner)));
        }
        commands.push((RUNNER, command));
        if self.is_escort_fighting {
            for kind in self.escort_commands() {
                commands.push((self.escort, kind));
            }
        }
        self.trace.step(commands);
    }

    /// Stands the runner on a surface, with its gravity shifted to hold it there.
    fn stand(&mut self, position: Vec3, up: Vec3) {
        self.step(teleport(Character::leaning(position + up * 0.1, up)));
        let shift = Input::default().aiming(-up).press(Button::Directional);
        self.step(CommandKind::Input(shift));
    }

    fn act(&mut self, input: HeistInput, seconds: f32) {
        for _ in 0..ticks(seconds).max(1) {
            self.step(CommandKind::HeistInput(input));
        }
    }

    fn hold_use(&mut self, seconds: f32) {
        let input = HeistInput {
            use_held: true,
            ..HeistInput::default()
        };
        self.act(input, seconds);
    }

    fn press_use(&mut self, aim: Vec3) {
        let input = HeistInput {
            aim: Some(aim),
            use_pressed: true,
            ..HeistInput::default()
        };
        self.act(input, 0.0);
    }

    fn fire(&mut self, aim: Vec3) {
        let input = HeistInput {
            aim: aim.try_normalize(),
            fire_held: true,
            ..HeistInput::default()
        };
        self.act(input, 0.0);
    }

    /// Takes the most valuable piece of this kind, and returns its index and how it was before.
    fn take_loot(&mut self, kind: LootKind) -> (usize, Loot) {
        let pieces = self.heist().loot().enumerate();
        let (index, loot) = pieces
            .filter(|(_, loot)| loot.kind == kind)
            .max_by_key(|(_, loot)| loot.value)
            .unwrap();
        self.stand(loot.position, loot.up);
        self.hold_use(5.0);
        (index, loot)
    }

    /// Takes loot of each kind, throws the relic, and silences the alarm.
    fn rob(&mut self) {
        self.take_loot(LootKind::Salvage);
        self.take_loot(LootKind::Cache);
        let (index, strongbox) = self.take_loot(LootKind::Strongbox);
        let relic = self.heist().loot().nth(index).unwrap();
        self.stand(relic.position, relic.up);
        self.press_use(relic.up);
        self.act(HeistInput::default(), 1.0);
        self.fire(relic.up + relic.up.any_orthonormal_vector());
        self.stand(strongbox.position, strongbox.up);
        self.hold_use(20.0);
    }

    /// Shoots the enemy in `slot` from where it stands, for two seconds.
    fn attack(&mut self, slot: usize) {
        let target = |script: &Self| script.heist().enemies().nth(slot).flatten();
        let enemy = target(self).unwrap();
        self.stand(enemy.position, enemy.rotation * Vec3::Y);
        for _ in 0..ticks(2.0) {
            let Some(enemy) = target(self) else { return };
            self.fire(enemy.center() - eye_position(&self.trace.character(RUNNER)));
        }
    }

    /// Makes the next move of the puzzle, if the core is at rest.
    fn move_core(&mut self) {
        let layout = self.heist().layout().clone();
        let chamber = layout.chamber;
        let corner = Vec3::new(5.4, -chamber.half_extents.y, 5.4);
        self.stand(
            chamber.pose.to_world(corner),
            chamber.pose.rotation * Vec3::Y,
        );
        self.hold_use(3.5);
        let core = self.heist().status().core.unwrap();
        let moves = layout.puzzle.as_ref().unwrap().solve(core.to).unwrap();
        let can_switch =
            self.heist().inventory(RUNNER).unwrap().prompt == Some(Interaction::Switch);
        if can_switch && let Some(direction) = moves.first() {
            self.press_use(chamber.pose.rotation * direction.vector());
            self.act(HeistInput::default(), 2.0);
        }
    }

    fn work_on(&mut self, task: Task) {
        if let Some(slot) = task.enemy_slot {
            self.attack(slot.into());
        } else if task.kind == TaskKind::Core {
            self.move_core();
        } else {
            if let Some(site) = task.site {
                self.stand(site.position, site.up);
            }
            self.hold_use(6.0);
        }
    }

    /// Works on the first listed task that `is_wanted`, if there is one.
    fn work_on_first(&mut self, is_wanted: impl Fn(&Task) -> bool) {
        let tasks = &self.heist().status().tasks;
        if let Some(&task) = tasks.iter().find(|task| is_wanted(task)) {
            self.work_on(task);
        }
    }

    fn unlock_exit(&mut self) {
        for _ in 0..100 {
            self.work_on_first(Task::is_key);
        }
        assert!(self.heist().status().is_unlocked());
    }

    /// Walks both players out of the exit and across the bridge.
    fn cross_bridge(&mut self) {
        self.act(HeistInput::default(), 3.0);
        let exit = self.heist().layout().exit;
        let character =
            Character::leaning(exit.wall_point(-3.0), exit.closed_pose.rotation * Vec3::X);
        let outward = exit.closed_pose.rotation * Vec3::NEG_Y;
        let walk = Input::default().heading(outward).moving([0.0, 1.0]);
        self.is_escort_fighting = false;
        for kind in [teleport(character), CommandKind::Input(walk)] {
            self.trace
                .step(vec![(RUNNER, kind.clone()), (self.escort, kind)]);
        }
        self.act(HeistInput::default(), 20.0);
        self.step(CommandKind::Input(Input::default()));
        assert_eq!(self.heist().status().depth, 1);
    }
}

fn small_heist(seed: u64, mode: GameMode) -> Arena {
    let config = HeistConfig {
        seed,
        spheres: 2,
        radius: 200,
        mode,
    };
    Arena::from_heist(config).unwrap()
}

/// Robs a sphere whose key objective ends in `finale`, and returns with its exit unlocked.
fn rob_sphere(finale: TaskKind) -> Script {
    let ends_in_finale =
        |arena: &Arena| arena.layout().unwrap().key_stages.last().unwrap()[0].kind == finale;
    let mut arenas = (0..).map(|seed| small_heist(seed, GameMode::Heist));
    let mut script = Script::start(arenas.find(ends_in_finale).unwrap());
    script.rob();
    for _ in 0..4 {
        script.work_on_first(|task| !task.is_key() && task.site.is_some());
    }
    script.unlock_exit();
    assert!(script.heist().status().player(RUNNER).unwrap().kills > 0 || finale != TaskKind::Boss);
    script
}

#[test]
fn a_heist_through_the_boss_and_into_the_next_sphere() {
    let mut script = rob_sphere(TaskKind::Boss);
    script.cross_bridge();
    assert!(script.heist().status().player(RUNNER).unwrap().banked > 0);
    script.open_sphere();
    script.trace.assert_hash("a4aff5c0af04e95c");
}

#[test]
fn a_heist_through_the_puzzle() {
    rob_sphere(TaskKind::Core)
        .trace
        .assert_hash("5527e0970101dad3");
}

#[test]
fn a_heist_through_the_tower_in_which_a_player_drops_out_and_returns() {
    let mut script = rob_sphere(TaskKind::SpinUp);
    script.is_escort_fighting = false;
    for kind in [
        CommandKind::Leave,
        CommandKind::Rejoin,
        CommandKind::Leave,
        CommandKind::Join,
    ] {
        script.trace.step(vec![(script.escort, kind)]);
        script.act(HeistInput::default(), 1.0);
    }
    script.trace.assert_hash("0fcd1669506b2194");
}

#[test]
fn the_tutorial_and_then_a_drill() {
    let mut script = Script::start(Arena::from_heist(HeistConfig::TUTORIAL).unwrap());
    for _ in 0..2 {
        script.work_on_first(Task::is_key);
    }
    // The next step asks for a roll, so the runner is dropped from a height.
    let entry = script.heist().layout().entry.closed_pose;
    let height = entry.to_world(Vec3::new(22.0, 36.0, 0.0));
    script.stand(height, entry.rotation * Vec3::Y);
    while script.trace.game.predict_landing(RUNNER, 0.1).is_none() {
        script.act(HeistInput::default(), 0.0);
    }
    script.step(CommandKind::Input(Input::default().press(Button::Dodge)));
    for _ in 0..12 {
        script.work_on_first(Task::is_key);
    }
    assert!(script.heist().status().stages_done >= 3);

    script.step(CommandKind::Reload(small_heist(5, GameMode::Drill(12))));
    script.open_sphere();
    script.trace.assert_hash("28ac52f0a5b901a4");
}
