use super::*;

fn parsed<const N: usize>(text: &str) -> Result<PointList<N>, Problem> {
    parse(Path::new("list.csv"), text, |_| Ok(()))
}

/// The coordinates of every row, end to end.
#[track_caller]
fn numbers<const N: usize>(text: &str) -> Vec<f32> {
    let list = parsed::<N>(text).unwrap_or_else(|problem| panic!("{text}\n{problem}"));
    list.rows
        .iter()
        .flatten()
        .flat_map(Vec3::to_array)
        .collect()
}

#[track_caller]
fn assert_refused<const N: usize>(text: &str, line: usize, words: &str) {
    let problem = parsed::<N>(text)
        .err()
        .unwrap_or_else(|| panic!("this was read:\n{text}"));
    assert!(
        problem.line() == Some(line) && problem.cause().contains(words),
        "{text}\n{problem}"
    );
}

#[test]
fn columns_are_taken_by_their_headings() {
    for text in [
        "z,y,x\n# metres\n1,12,3",
        "id,Z (m),X (m),Y (m)\n7,1,3,12",
        "posZ,posX,posY\n1,3,12",
        "zpos,xpos,ypos\n1,3,12",
        "PZ;PY;PX\n1;12;3",
        "nx,ny,nz,z,y,x\n0,1,0,1,12,3",
        "Rotation.X,Location.Z,Location.Y,Location.X\n90,1,12,3",
        "# z y x\n1 12 3",
        "# points as x y z\n3 12 1",
        "z (m)  y (m)  x (m)\n1 12 3",
        "#,z,y,x\n5,1,12,3",
        ",z,y,x\n0,1,12,3",
        "x,y,z\n3,12,1,a note",
        "id,x,y,z\n#1,3,12,1",
    ] {
        assert_eq!(numbers::<1>(text), [3.0, 12.0, 1.0], "{text}");
    }
    assert_eq!(
        numbers::<1>("x,y,z\n1,2,3\nz,y,x\n6,5,4"),
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
    );
}

#[test]
fn a_heading_that_does_not_place_every_coordinate_is_refused() {
    assert_refused::<1>("id,x,z\n7,2,3", 1, "no `y`");
    assert_refused::<1>("# id x z\n7 2 3", 1, "no `y`");
    assert_refused::<1>("x,z,rot_y\n7,2,90", 1, "no `y`");
    assert_refused::<1>("Title\nid,east,north\n7,2,3", 2, "does not name");
    assert_refused::<1>("id east north\n7 2 3", 1, "does not name");
    assert_refused::<1>("x1,y1,z1,x2,y2,z2\n1,2,3,4,5,6", 1, "2 columns for `x`");
    assert_refused::<1>("x (cm),y (cm),z (cm)\n1,2,3", 1, "`cm`");
    assert_refused::<1>("x,y,z\nft,ft,ft\n1,2,3", 2, "`ft`");
    assert_refused::<2>("x,y,z\n1,2,3", 1, "six numbers");
    assert_refused::<2>(
        "to_x,to_y,to_z,goal_x,goal_y,goal_z\n1,2,3,4,5,6",
        1,
        "which point is the start",
    );
}

#[test]
fn a_pair_goes_from_the_end_that_its_heading_names_as_the_start() {
    for text in [
        "1,2,3,4,5,6",
        "x,y,z,x,y,z\n1,2,3,4,5,6",
        "x2,y2,z2,x1,y1,z1\n4,5,6,1,2,3",
        "x1,x0,y0,y1,z1,z0\n4,1,2,5,6,3",
        "toX,toY,toZ,fromX,fromY,fromZ\n4,5,6,1,2,3",
        "gx,gy,gz,sx,sy,sz\n4,5,6,1,2,3",
        "End X,Y,Z,Start X,Y,Z\n4,5,6,1,2,3",
        "x,y,z,source x,source y,source z\n4,5,6,1,2,3",
        "to,,,from,,\nx,y,z,x,y,z\n4,5,6,1,2,3",
        "via x,via y,via z,a x,a y,a z,b x,b y,b z\n0,0,0,1,2,3,4,5,6",
    ] {
        assert_eq!(numbers::<2>(text), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "{text}");
    }
}

#[test]
fn titles_comments_units_and_empty_rows_are_skipped() {
    for text in [
        "Level 3\nExported,2024,5\n\nx,y,z\n1,2,3\n,,\n4,5,6\n",
        "name,x,y,z\n,-,-,-\na,1,2,3\nb,4,5,6",
        "name,x,y,z\nunit,[m],[m],[m]\na,1,2,3\n# b,9,9,9\nc,4,5,6",
        "```csv\n１,２,３\n4,5,6\n```",
        "m,m,m\n1,2,3 # the door, at last\n// 9,9,9\n#9,9,9\n4,5,6",
        "Three word title\n1 2 3 # door 9\n##########\n4 5 6",
        "note,x,y,z\n\"two\nlines\",1,2,3\n5\" pipe,4,5,6",
    ] {
        assert_eq!(numbers::<1>(text), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "{text}");
        assert!(parsed::<1>(text).unwrap().warning.is_none(), "{text}");
    }
    let list = parsed::<1>("x,y,z\n1,2,3\nUpper deck,,\n4,5,6").unwrap();
    assert_eq!(list.rows.len(), 2);
    assert_eq!(list.warning.unwrap().line(), Some(3));
}

#[test]
fn no_other_row_is_dropped() {
    assert_refused::<1>("x,y,z\nN/A,N/A,N/A\n0,12,0", 2, "`N/A`");
    assert_refused::<1>("N/A N/A N/A\n0 12 0", 1, "`N/A`");
    assert_refused::<1>("1m,2m,3m\n0,12,0", 1, "`1m`");
    assert_refused::<1>("x,y,z\n#REF!,#REF!,#REF!\n0,12,0", 2, "`#REF!`");
    assert_refused::<1>("x,y,z\n#####,1,2\n0,12,0", 2, "`#####`");
    assert_refused::<1>("name,x,y,z\ndoor,,,\nb,0,12,0", 2, "has 0");
    assert_refused::<1>("name,x,y,z\ndoor,-,-,-\nb,0,12,0", 2, "`-`");
    assert_refused::<1>("x,y,z\n0,12,0\n-,-,-", 3, "`-`");
    assert_refused::<1>("1;2;3\n4,5,6\n7,8,9", 1, "has 1");
    assert_refused::<1>("name,x,y,z\na,1,2,3\n#2,4,5,6", 3, "may be a comment");
    assert_refused::<1>("x,y,z\n1,5,2,3", 2, "4 cells");
    assert_refused::<1>(
        "x,y,z,note\n0,12,0,\"big one\n0,13,0,b\n0,14,0,c\n",
        2,
        "quotation mark",
    );
    assert_refused::<1>(
        "x,y,z,note\n0,12,0,\"big\n0,13,0,\"small\n0,14,0,c\n",
        2,
        "quotation mark",
    );
    assert_refused::<1>("x,y,z\r\n0,12,0\r\n\r\n1e10,0,0\r\n", 4, "`1e10`");
}

#[test]
fn a_row_of_totals_is_not_a_point() {
    assert_refused::<1>("name,x,y,z\na,1,2,3\nb,4,5,6\nTotal:,5,7,9", 4, "sum up");
    assert_refused::<1>("id,x,y,z\n1,1,2,3\n2,4,5,6\n,5,7,9", 4, "sum up");
    assert_eq!(
        numbers::<1>("1,0,0\n0,1,0\n0,0,1\n1,1,1").len(),
        12,
        "the corner of a cube is a point"
    );
}

#[test]
fn marks_in_a_number_are_read_as_the_rest_of_the_file_shows() {
    for (text, expected) in [
        ("1.200,12.5,0", [1.2, 12.5, 0.0]),
        ("1.200;12.5;0", [1.2, 12.5, 0.0]),
        ("1,200;12;0", [1.2, 12.0, 0.0]),
        ("1,200\t12,5\t0", [1.2, 12.5, 0.0]),
        ("1.200;1.000,5;0", [1200.0, 1000.5, 0.0]),
        ("\"1,200\",\"1,000.5\",0", [1200.0, 1000.5, 0.0]),
        (
            "1\u{a0}200;\u{2212}1'000,5;1,5E+02",
            [1200.0, -1000.5, 150.0],
        ),
    ] {
        assert_eq!(numbers::<1>(text), expected, "{text}");
    }
    for text in [
        "1.200;12,5;0",
        "1.200;12;0",
        "1,200;12.5;0",
        "\"1,200\",12,0",
    ] {
        assert_refused::<1>(text, 1, "thousands");
    }
}

#[test]
fn a_column_of_units_may_name_no_length_but_metres() {
    assert_refused::<1>("x,y,z,unit\n1,2,3,cm", 2, "in `cm`");
    assert_refused::<1>("Length Units,x,y,z\nm,1,2,3\nFeet,4,5,6", 3, "in `feet`");
    for text in [
        "x,y,z,unit\n1,2,3,m",
        "unit,x,y,z\narcher,1,2,3",
        "x,y,z,width,width unit\n1,2,3,80,cm",
    ] {
        assert_eq!(numbers::<1>(text), [1.0, 2.0, 3.0], "{text}");
    }
}
