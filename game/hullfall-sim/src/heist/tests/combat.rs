use anydown::motion::Stance;

use super::*;

const TARGET_HEALTH: f32 = 1000.0;

/// Returns a calm plaza, with a player who holds `weapon`.
fn armed(weapon: Weapon, loadout: Loadout) -> Scenario {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let mut weapons = WeaponState::new(loadout.with(weapon));
    weapons.weapon = weapon;
    scenario.heist().crew[ONE].inventory.weapons = weapons;
    scenario
}

/// Spawns an enemy that stays where it is put, `height` metres above the player's eyes.
fn spawn_target(scenario: &mut Scenario, height: f32) -> u16 {
    let player = scenario.character(ONE);
    let feet = eye_position(&player) + player.up * (height - 0.4);
    let slot = scenario.spawn(EnemyKind::Emitter, Site::new(feet, player.up));
    scenario.enemy(slot).health = TARGET_HEALTH;
    slot
}

fn damage_taken(scenario: &mut Scenario, slot: u16) -> f32 {
    TARGET_HEALTH - scenario.enemy(slot).health
}

/// Returns the damage that one shot straight up does to targets at these heights.
fn shot_damage<const N: usize>(weapon: Weapon, heights: [f32; N]) -> [f32; N] {
    let mut scenario = armed(weapon, Loadout::default());
    let slots = heights.map(|height| spawn_target(&mut scenario, height));
    let point = scenario.enemy(slots[0]).center();
    scenario.fire_at(ONE, point, ONE_TICK);
    scenario.wait(1.0);
    slots.map(|slot| damage_taken(&mut scenario, slot))
}

#[test]
fn each_weapon_has_its_own_use() {
    assert_eq!(shot_damage(Weapon::Carbine, [20.0, 25.0]), [10.0, 0.0]);
    assert_eq!(
        shot_damage(Weapon::Lance, [20.0, 25.0]),
        [150.0, 150.0],
        "it pierces"
    );
    assert_eq!(shot_damage(Weapon::Scattergun, [5.0]), [9.0 * 12.0]);
    assert!(
        shot_damage(Weapon::Scattergun, [36.0])[0] < 9.0 * 12.0 * 0.6,
        "its pellets spread"
    );
    let [direct, beside, beyond] = shot_damage(Weapon::Lobber, [15.0, 18.0, 24.0]);
    assert!(direct > 80.0, "{direct}");
    assert!((20.0..direct).contains(&beside), "{direct} {beside}");
    assert_eq!(beyond, 0.0);
}

#[test]
fn a_grenade_curves_in_the_field_and_not_with_its_owners_power() {
    let mut scenario = armed(Weapon::Lobber, Loadout::default());
    let ground = scenario.plaza(22.0, 0.0);
    let across = (scenario.plaza(0.0, 0.0).position - ground.position).normalize();
    scenario.shift(ONE, ground.up);
    let player = scenario.character(ONE);
    let aim = (across + ground.up * 0.6).normalize();
    scenario.fire_at(ONE, eye_position(&player) + aim * 1e4, ONE_TICK);
    scenario.wait(1.0 - ONE_TICK);

    let velocity = player.velocity + aim * tuning::GRENADE_SPEED;
    let gravity = ground.position.normalize() * 12.0;
    let expected = eye_position(&player) + velocity + gravity * 0.5;
    let grenade = scenario.heist().projectiles[0].projectile;
    assert!(grenade.position.distance(expected) < 0.7);
}

#[test]
fn a_magazine_empties_at_the_guns_pace_and_is_refilled_from_the_reserve() {
    // Three levels is the most that there is, whatever a client says.
    let loadout = Loadout::default().upgraded(Upgrade::Bandolier, 200);
    let mut scenario = armed(Weapon::Carbine, loadout);
    let ammunition =
        |scenario: &Scenario| scenario.inventory(ONE).weapons.ammunition(Weapon::Carbine);
    let sky = scenario.character(ONE).position * 0.5;
    scenario.fire_at(ONE, sky, 70.0 * ONE_TICK);
    assert_eq!(ammunition(&scenario), (22, 365));

    let reload = HeistInput {
        reload_pressed: true,
        ..HeistInput::default()
    };
    scenario.hold(ONE, reload, ONE_TICK);
    scenario.fire_at(ONE, sky, 1.3);
    scenario.wait(0.2);
    assert_eq!(ammunition(&scenario), (32, 355));

    scenario.fire_at(ONE, sky, 90.0);
    scenario.wait(2.0);
    let (loaded, _) = ammunition(&scenario);
    assert!(loaded > 0, "it never runs dry");

    let swap = HeistInput {
        swap_pressed: true,
        ..HeistInput::default()
    };
    for expected in [Weapon::Lobber, Weapon::Carbine, Weapon::Lobber] {
        scenario.hold(ONE, swap, ONE_TICK);
        assert_eq!(
            scenario.inventory(ONE).weapons.weapon,
            expected,
            "only what is owned"
        );
    }
}

#[test]
fn a_melee_attack_reaches_what_is_close_and_in_front() {
    let mut scenario = armed(Weapon::Carbine, Loadout::default());
    let close = spawn_target(&mut scenario, 2.0);
    let far = spawn_target(&mut scenario, 6.0);
    let up = scenario.character(ONE).up;
    for aim in [-up, up] {
        let melee = HeistInput {
            aim: Some(aim),
            melee_pressed: true,
            ..HeistInput::default()
        };
        scenario.hold(ONE, melee, ONE_TICK);
        scenario.wait(1.0);
    }
    assert_eq!(damage_taken(&mut scenario, close), tuning::MELEE_DAMAGE);
    assert_eq!(damage_taken(&mut scenario, far), 0.0);
}

#[test]
fn a_shot_hits_an_enemy_where_the_player_saw_it() {
    for (ticks_ago, is_hit) in [(12, true), (0, false)] {
        let mut scenario = armed(Weapon::Lance, Loadout::default());
        let slot = spawn_target(&mut scenario, 20.0);
        scenario.wait(0.5);
        let sideways = scenario.character(ONE).facing * 3.0;
        let enemy = scenario.enemy(slot);
        let old_center = enemy.center();
        enemy.character.position += sideways;
        enemy.is_asleep = false;
        scenario.wait(10.0 * ONE_TICK);

        let shot = HeistInput {
            aim: Some((old_center - eye_position(&scenario.character(ONE))).normalize()),
            ticks_ago,
            fire_held: true,
            ..HeistInput::default()
        };
        scenario.hold(ONE, shot, ONE_TICK);
        assert_eq!(damage_taken(&mut scenario, slot) > 0.0, is_hit);
    }
}

fn down_player(scenario: &mut Scenario, id: PlayerId) {
    let mut character = scenario.character(id);
    character.health = 0.0;
    scenario.command(id, set_character(character));
    assert!(matches!(
        scenario.player_status(id).condition,
        Condition::Down(_)
    ));
}

#[test]
fn a_downed_player_lies_until_a_teammate_revives_them_or_they_bleed_out() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 2);
    down_player(&mut scenario, ONE);
    scenario.fire_at(ONE, Vec3::ZERO, 10.0);
    assert!(scenario.combat_events.is_empty());
    let downed = scenario.character(ONE);
    assert_eq!(downed.stance, Stance::Ragdoll);

    scenario.stand(
        two(),
        Site::new(downed.position + downed.up * 0.3, downed.up),
    );
    scenario.hold_use(two(), tuning::REVIVE_TIME + 0.1);
    scenario.wait(1.0);
    let revived = scenario.character(ONE);
    assert_eq!(scenario.player_status(ONE).condition, Condition::Up);
    assert_eq!(revived.stance, Stance::Grounded);
    assert!((tuning::REVIVE_HEALTH..tuning::REVIVE_HEALTH + 10.0).contains(&revived.health));

    down_player(&mut scenario, ONE);
    let bled_out = Condition::Dead(Death::Wounds);
    let lasted = scenario.wait_until(60.0, |scenario| {
        scenario.player_status(ONE).condition == bled_out
    });
    assert!((lasted - tuning::BLEED_OUT_TIME).abs() < 0.1);
    scenario.hold_use(two(), tuning::REVIVE_TIME + 1.0);
    assert_eq!(scenario.player_status(ONE).condition, bled_out);
    assert_eq!(scenario.status().phase, Phase::Raid);

    down_player(&mut scenario, two());
    scenario.wait_for_phase(tuning::LAST_BREATH_TIME + 0.2, Phase::Over(Outcome::Lost));
}

#[test]
fn what_was_bought_counts_in_the_heist() {
    let mut scenario = Scenario::empty(TaskKind::Boss);
    let loadout = Loadout::default()
        .with(Weapon::Lance)
        .upgraded(Upgrade::Plating, 2)
        .upgraded(Upgrade::Restarter, 1);
    let commands = [
        CommandKind::SetLoadout(loadout),
        CommandKind::Join,
        CommandKind::Choose(Choice::GoOn),
        CommandKind::OpenSphere,
        CommandKind::SetLoadout(Loadout::default()),
    ];
    scenario.step(commands.map(|kind| (ONE, kind)));
    scenario.is_calm = true;
    scenario.heist().enemies.clear();
    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    assert!(scenario.inventory(ONE).weapons.loadout.has(Weapon::Lance));

    scenario.heist().damage_player(ONE, 26.0, Vec3::ZERO);
    let health = scenario.heist().crew[ONE].character.health;
    assert!((health - 80.0).abs() < 1e-3, "26 is 1.3 times 20");

    for reason in ["being alone", "the restarter"] {
        down_player(&mut scenario, ONE);
        scenario.wait(tuning::LAST_BREATH_TIME + tuning::REVIVE_INVULNERABILITY + 1.0);
        assert_eq!(
            scenario.player_status(ONE).condition,
            Condition::Up,
            "{reason} gets them up"
        );
    }
    down_player(&mut scenario, ONE);
    scenario.wait_for_phase(tuning::LAST_BREATH_TIME + 0.2, Phase::Over(Outcome::Lost));
}
