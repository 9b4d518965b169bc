use anydown::motion::Stance;

use super::*;

/// A calm plaza, and a player who holds `weapon`.
fn armed(weapon: Weapon, loadout: Loadout) -> Stage {
    let mut stage = Stage::calm(Job::Boss, 1);
    let mut arms = Arms::new(loadout.with(weapon));
    arms.weapon = weapon;
    stage.heist().change(ONE, |member| member.pack.arms = arms);
    stage
}

/// Something that stays where it is put, this many metres over the player's eyes.
fn target(stage: &mut Stage, metres: f32) -> u16 {
    let player = stage.character(ONE);
    let slot = stage
        .heist()
        .add_foe(
            FoeKind::Emitter,
            (eyes(&player) + player.up * (metres - 0.4), player.up),
        )
        .unwrap();
    stage.foe(slot).health = 1000.0;
    slot
}

/// What one shot straight up does to targets at these heights.
fn damage<const N: usize>(weapon: Weapon, heights: [f32; N]) -> [f32; N] {
    let mut stage = armed(weapon, Loadout::default());
    let slots = heights.map(|metres| target(&mut stage, metres));
    let point = stage.foe(slots[0]).middle();
    stage.fire_at(ONE, point, 0.0);
    stage.wait(1.0);
    slots.map(|slot| 1000.0 - stage.foe(slot).health)
}

#[test]
fn each_weapon_has_its_own_use() {
    assert_eq!(damage(Weapon::Carbine, [20.0, 25.0]), [10.0, 0.0]);
    assert_eq!(
        damage(Weapon::Lance, [20.0, 25.0]),
        [150.0, 150.0],
        "it pierces"
    );
    assert_eq!(damage(Weapon::Scattergun, [5.0]), [9.0 * 12.0]);
    assert!(
        damage(Weapon::Scattergun, [36.0])[0] < 9.0 * 12.0 * 0.6,
        "its pellets spread"
    );
    let [struck, beside, beyond] = damage(Weapon::Lobber, [15.0, 18.0, 24.0]);
    assert!(
        struck > 80.0 && (20.0..struck).contains(&beside) && beyond == 0.0,
        "{struck} {beside} {beyond}"
    );
}

#[test]
fn a_grenade_curves_in_the_field_and_not_with_its_owners_power() {
    let mut stage = armed(Weapon::Lobber, Loadout::default());
    let (ground, up) = stage.plaza(22.0, 0.0);
    let across = (stage.plaza(0.0, 0.0).0 - ground).normalize();
    stage.shift(ONE, up);
    let (player, aim) = (stage.character(ONE), (across + up * 0.6).normalize());
    stage.fire_at(ONE, eyes(&player) + aim * 1e4, 0.0);
    stage.wait(59.0 / 60.0);
    let expected =
        eyes(&player) + player.velocity + aim * tuning::GRENADE.0 + ground.normalize() * 12.0 * 0.5;
    assert!(
        stage.heist().missiles[0]
            .missile
            .position
            .distance(expected)
            < 0.7
    );
}

#[test]
fn a_magazine_empties_at_the_guns_pace_and_is_refilled_from_the_reserve() {
    let mut stage = armed(
        Weapon::Carbine,
        Loadout::default().upgraded(Upgrade::Bandolier, 200),
    );
    let sky = stage.character(ONE).position * 0.5;
    stage.fire_at(ONE, sky, 7.0 * 10.0 / 60.0);
    // Three levels is the most that there is, whatever a client says.
    assert_eq!(stage.pack(ONE).arms.ammunition(Weapon::Carbine), (22, 365));
    stage.act(
        ONE,
        Acts {
            reloads: true,
            ..Acts::default()
        },
        0.0,
    );
    stage.fire_at(ONE, sky, 1.3);
    stage.wait(0.2);
    assert_eq!(stage.pack(ONE).arms.ammunition(Weapon::Carbine), (32, 355));
    stage.fire_at(ONE, sky, 90.0);
    stage.wait(2.0);
    assert!(
        stage.pack(ONE).arms.ammunition(Weapon::Carbine).0 > 0,
        "it never runs dry"
    );
    let held = [(); 3].map(|()| {
        stage.act(
            ONE,
            Acts {
                swaps: true,
                ..Acts::default()
            },
            0.0,
        );
        stage.pack(ONE).arms.weapon
    });
    assert_eq!(
        held,
        [Weapon::Lobber, Weapon::Carbine, Weapon::Lobber],
        "only what is owned"
    );
}

#[test]
fn a_blow_reaches_what_is_close_and_in_front() {
    let mut stage = armed(Weapon::Carbine, Loadout::default());
    let [close, far] = [2.0, 6.0].map(|metres| target(&mut stage, metres));
    let up = stage.character(ONE).up;
    for aim in [-up, up] {
        stage.act(
            ONE,
            Acts {
                aim: Some(aim),
                strikes: true,
                ..Acts::default()
            },
            0.0,
        );
        stage.wait(1.0);
    }
    assert_eq!(
        [close, far].map(|slot| 1000.0 - stage.foe(slot).health),
        [tuning::MELEE_DAMAGE.0, 0.0]
    );
}

#[test]
fn a_shot_meets_an_enemy_where_the_player_saw_it() {
    for (ticks_ago, is_hit) in [(12, true), (0, false)] {
        let mut stage = armed(Weapon::Lance, Loadout::default());
        let slot = target(&mut stage, 20.0);
        stage.wait(0.5);
        let (seen, aside) = (stage.foe(slot).middle(), stage.character(ONE).facing * 3.0);
        (
            stage.foe(slot).character.position,
            stage.foe(slot).is_asleep,
        ) = (stage.foe(slot).character.position + aside, false);
        stage.wait(10.0 / 60.0);
        let aim = Some((seen - eyes(&stage.character(ONE))).normalize());
        stage.act(
            ONE,
            Acts {
                aim,
                ticks_ago,
                fires: true,
                ..Acts::default()
            },
            0.0,
        );
        assert_eq!(stage.foe(slot).health < 1000.0, is_hit);
    }
}

fn shoot_down(stage: &mut Stage, id: PlayerId) {
    let mut character = stage.character(id);
    character.health = 0.0;
    stage.put(id, character);
    assert!(matches!(stage.standing(id).condition, Condition::Down(_)));
}

#[test]
fn a_downed_player_lies_until_a_teammate_revives_them_or_they_bleed_out() {
    let mut stage = Stage::calm(Job::Boss, 2);
    shoot_down(&mut stage, ONE);
    stage.fire_at(ONE, Vec3::ZERO, 10.0);
    assert!(stage.flashes.is_empty() && stage.character(ONE).stance == Stance::Ragdoll);
    let lying = stage.character(ONE);
    stage.stand(two(), (lying.position + lying.up * 0.3, lying.up));
    stage.hold_use(two(), tuning::REVIVE.0 + 0.1);
    stage.wait(1.0);
    assert_eq!(
        (stage.standing(ONE).condition, stage.character(ONE).stance),
        (Condition::Up, Stance::Grounded)
    );
    assert!((tuning::REVIVE.1..tuning::REVIVE.1 + 10.0).contains(&stage.character(ONE).health));

    shoot_down(&mut stage, ONE);
    let lasted = stage.wait_until(60.0, |stage| {
        stage.standing(ONE).condition == Condition::Dead(Death::Wounds)
    });
    assert!((lasted - tuning::BLEED_OUT).abs() < 0.1);
    stage.hold_use(two(), tuning::REVIVE.0 + 1.0);
    assert_eq!(
        (stage.standing(ONE).condition, stage.board().phase),
        (Condition::Dead(Death::Wounds), Phase::Raid)
    );
    shoot_down(&mut stage, two());
    stage.wait_until(tuning::LAST_BREATH + 0.2, |stage| {
        stage.board().phase == Phase::Over(Outcome::Lost)
    });
}

#[test]
fn what_was_bought_counts_in_the_heist() {
    let mut game = Game::new(arena(Job::Boss));
    let loadout = Loadout::default()
        .with(Weapon::Lance)
        .upgraded(Upgrade::Plating, 2)
        .upgraded(Upgrade::Restarter, 1);
    let orders = [
        Order::Outfit(loadout),
        Order::Join,
        Order::Choose(Choice::GoOn),
        Order::Open,
        Order::Outfit(Loadout::default()),
    ];
    game.step(&orders.map(|order| Command {
        tick: 0,
        player: ONE,
        order,
    }));
    let mut stage = Stage {
        game,
        notices: Vec::new(),
        flashes: Vec::new(),
        is_calm: true,
    };
    stage.heist().foes.clear();
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    assert!(stage.pack(ONE).arms.loadout.has(Weapon::Lance));
    stage.heist().hurt(ONE, 26.0, Vec3::ZERO);
    assert!(
        (stage.heist().crew[&ONE].character.health - 80.0).abs() < 1e-3,
        "26 is 1.3 times 20"
    );
    for reason in ["being alone", "the restarter"] {
        shoot_down(&mut stage, ONE);
        stage.wait(tuning::LAST_BREATH + tuning::REVIVE.2 + 1.0);
        assert_eq!(
            stage.standing(ONE).condition,
            Condition::Up,
            "{reason} gets them up"
        );
    }
    shoot_down(&mut stage, ONE);
    stage.wait_until(tuning::LAST_BREATH + 0.2, |stage| {
        stage.board().phase == Phase::Over(Outcome::Lost)
    });
}
