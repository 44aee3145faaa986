//! What each operation writes, and what the check refuses.

use crate::{applied, argument, block, expression, expressions, file, item, named_file, outcome};
use iac_edit::{BlockPlace, Change, Destination, EditError};
use iac_model::{FileKind, Source, SourceFile};
use iac_syntax::{Edit, Span};

fn unwrapped(value: &str) -> Result<String, EditError> {
    let file = file(&format!("a = {value}\n"));
    let mut all = expressions(&file).into_iter();
    let template = all.find(|expr| expr.sole_interpolation().is_some());
    let text = outcome(Change::unwrap_interpolation(&file, template.unwrap()))?;
    Ok(text["a = ".len()..].trim_end().to_owned())
}

#[test]
fn unwrapping_neither_joins_tokens_nor_changes_binding() {
    for (old, new) in [
        (r#""${var.a}""#, "var.a"),
        (r#""${local.a}"-1"#, "local.a -1"),
        (
            r#"[for x in [1]:"${x}"if true]"#,
            "[for x in [1]:x if true]",
        ),
        (r#"[for x in"${y}":x]"#, "[for x in y:x]"),
        (r#""${1 + 2}" * 3"#, "(1 + 2) * 3"),
        (r#"["${1 + 2}"]"#, "[1 + 2]"),
        (r#""${a[*].b}"[0]"#, "(a[*].b)[0]"),
        (r#""${a1}".b"#, "a1.b"),
        (r#"{ "${a}" = 1 }"#, "{ (a) = 1 }"),
        ("\"${a\n? b : c}\"", "(a\n? b : c)"),
        ("\"${f(\n1)}\"", "f(\n1)"),
    ] {
        assert_eq!(unwrapped(old).as_deref(), Ok(new), "{old}");
    }
}

#[test]
fn unwrapping_is_refused_where_it_would_do_harm() {
    assert_eq!(unwrapped(r#""${a /* b */}""#), Err(EditError::LosesComment));
    assert_eq!(unwrapped("\"${<<E\nx\nE\n}\""), Err(EditError::Heredoc));
    assert!(unwrapped(r#"["${for}"]"#).is_err());
}

#[test]
fn a_replacement_is_exactly_one_expression() {
    let file = file("a = [b * 2, c]\n");
    let replace = |old, new| {
        let span = expression(&file, old).span;
        outcome(Change::replace_expression(&file, span, new))
    };

    assert_eq!(replace("b", "x + 1").unwrap(), "a = [(x + 1) * 2, c]\n");
    assert_eq!(replace("c", "x + 1").unwrap(), "a = [b * 2, x + 1]\n");
    assert_eq!(replace("c", "x, y"), Err(EditError::InvalidText));

    let part_of_one = Change::replace_expression(&file, Span::new(5, 8), "x");
    assert_eq!(outcome(part_of_one), Err(EditError::WrongNode));
}

#[test]
fn a_file_with_syntax_errors_can_be_fixed() {
    let file = file("l {\n  ignore_changes = [tags.%, tags.#, b]\n}\nx = 1 +\n");
    let list = &argument(&file, "ignore_changes").value;
    let first = list.as_tuple().unwrap()[0].span;

    let replacement = Change::replace_expression(&file, first, "tags").unwrap();
    let both = Change::remove_from_list(&file, list, &[1]).map(|removal| removal.and(replacement));
    assert_eq!(
        applied(both),
        "l {\n  ignore_changes = [tags, b]\n}\nx = 1 +\n"
    );
}

#[test]
fn a_name_must_stay_a_name() {
    let file = file("a = b.c[\"d\"]\n");
    let rename = |start, end, name| {
        let place = file.at(Span::new(start, end));
        outcome(Ok(Change::replace_name(&place, name)))
    };

    assert_eq!(rename(0, 1, "x").unwrap(), "x = b.c[\"d\"]\n");
    assert_eq!(rename(4, 7, "x.y").unwrap(), "a = x.y[\"d\"]\n");
    assert_eq!(rename(9, 10, "x").unwrap(), "a = b.c[\"x\"]\n");
    assert_eq!(rename(6, 7, "x + y"), Err(EditError::Misread));
}

#[test]
fn items_land_in_the_body_that_is_meant() {
    for (old, new) in [
        ("b {}", "b {\n  n = 1\n}"),
        ("b { a = 1 }\n", "b {\n  a = 1\n  n = 1\n}\n"),
        (
            "b {\r\n\ta = 1\r\n}\r\n",
            "b {\r\n\ta = 1\r\n\tn = 1\r\n}\r\n",
        ),
        ("\u{feff}b { # c\n}", "\u{feff}b { # c\n  n = 1\n}"),
        ("b {\n  /* c\n  */ }\n", "b {\n  /* c\n  */\n  n = 1\n}\n"),
        (
            "t {\n  b { a = {\n    s = 1\n  } }\n}\n",
            "t {\n  b {\n    a = {\n      s = 1\n    }\n    n = 1\n  }\n}\n",
        ),
        (
            "b { a = [<<E\nx\nE\n] }\n",
            "b {\n  a = [<<E\nx\nE\n  ]\n  n = 1\n}\n",
        ),
    ] {
        let file = file(old);
        let change = Change::add_items(&file, &block(&file, "b").body, "n = 1");
        assert_eq!(applied(change), new);
    }
}

#[test]
fn items_are_refused_by_an_unclosed_body_and_as_repeats() {
    let add = |text| {
        let file = file(text);
        outcome(Change::add_items(&file, &block(&file, "b").body, "n = 1"))
    };

    assert_eq!(add("b {\n  a = 1\n"), Err(EditError::Unclosed));
    let repeated = add("b {\n  n = 2\n}\n");
    assert!(matches!(repeated, Err(EditError::NewSyntaxError(_))));
}

#[test]
fn entries_follow_the_style_of_their_object() {
    for (old, new) in [
        ("a = { b = 1 }\n", "a = { b = 1, n = 2 }\n"),
        ("a = {}\n", "a = {\n  n = 2\n}\n"),
        ("a = {\n  b = 1\n}\n", "a = {\n  b = 1\n  n = 2\n}\n"),
        ("a = {\n  b = 1 }\n", "a = {\n  b = 1\n  n = 2\n}\n"),
    ] {
        let file = file(old);
        let change = Change::add_entry(&file, &argument(&file, "a").value, "n", "2");
        assert_eq!(applied(change), new);
    }
}

#[test]
fn blocks_go_below_a_block_or_at_the_end() {
    let file = file("a {} /* one\ntwo */\nb {}");
    let add = |place| applied(Change::add_block(&file, place, "n {}"));

    assert_eq!(
        add(BlockPlace::After(item(&file, "a").span())),
        "a {} /* one\ntwo */\n\nn {}\nb {}"
    );
    assert_eq!(
        add(BlockPlace::EndOfFile),
        "a {} /* one\ntwo */\nb {}\n\nn {}\n"
    );
}

#[test]
fn json_blocks_join_those_of_their_type() {
    for (old, new) in [
        ("{}", "{\n  \"moved\": [{}]}"),
        ("{\"locals\": {}}", "{\"locals\": {},\n  \"moved\": [{}]}"),
        ("{\"moved\": {\"a\": 1}}", "{\"moved\": [{}, {\"a\": 1}]}"),
        ("{\"moved\": [{\"a\": 1}]}", "{\"moved\": [{}, {\"a\": 1}]}"),
    ] {
        let file = named_file("main.tf.json", old);
        assert_eq!(applied(Change::add_json_block(&file, "moved", "{}")), new);
    }
}

#[test]
fn an_item_is_removed_with_its_lines_but_not_its_comment() {
    for (old, new) in [
        ("b {\n  a = 1\n}\n", "b {\n}\n"),
        ("b { a = 1 }\n", "b {}\n"),
        ("a = 1 # c\n", " # c\n"),
        ("\u{feff}a {\r\n}\r\nb {}", "\u{feff}b {}"),
    ] {
        let file = file(old);
        let change = Change::remove_item(&file, item(&file, "a").span());
        assert_eq!(applied(change), new);
    }
}

#[test]
fn a_moved_argument_keeps_its_comment_and_value() {
    let file = file("r {\n  a = [<<E\n  x\nE\n  ] # c\n  l { b = [\n    1,\n  ] }\n}\n");
    let move_to = |destination| {
        applied(Change::move_argument(
            &file,
            argument(&file, "a"),
            destination,
        ))
    };

    assert_eq!(
        move_to(Destination::Body(&block(&file, "l").body)),
        "r {\n  l {\n    b = [\n      1,\n    ]\n    a = [<<E\n  x\nE\n    ] # c\n  }\n}\n"
    );
    assert_eq!(
        move_to(Destination::NewBlock("n")),
        "r {\n  n {\n    a = [<<E\n  x\nE\n    ] # c\n  }\n  l { b = [\n    1,\n  ] }\n}\n"
    );
}

#[test]
fn lists_grow_in_their_own_style() {
    for (old, new) in [
        ("a = []", "a = [n]"),
        ("a = [b]", "a = [b, n]"),
        ("a = [\n  b,\n]", "a = [\n  b,\n  n,\n]"),
        ("a = [\n  b # c, d\n]", "a = [\n  b, # c, d\n  n\n]"),
    ] {
        let file = file(old);
        let change = Change::append_to_list(&file, &argument(&file, "a").value, "n");
        assert_eq!(applied(change), new);
    }
}

#[test]
fn elements_go_with_their_commas() {
    let remove = |text, positions: &[usize]| {
        let file = file(text);
        let list = &argument(&file, "a").value;
        applied(Change::remove_from_list(&file, list, positions))
    };

    assert_eq!(remove("a = [b, c, d]", &[0]), "a = [c, d]");
    assert_eq!(remove("a = [b, c, d]", &[2, 1]), "a = [b]");
    assert_eq!(remove("a = [\n  b,\n  c,\n]", &[1]), "a = [\n  b,\n]");
    assert_eq!(remove("a = [\n  b, # x\n  c\n]", &[1]), "a = [\n  b # x\n]");
}

#[test]
fn json_lists_stay_json() {
    let file = named_file("main.tf.json", r#"{"locals": {"a": ["b", "c"]}}"#);
    let list = &argument(&file, "a").value;
    let first = list.as_tuple().unwrap()[0].span;

    let grown = applied(Change::append_to_list(&file, list, r#""d", "e""#));
    assert_eq!(grown, r#"{"locals": {"a": ["b", "c", "d", "e"]}}"#);
    let shrunk = applied(Change::remove_from_list(&file, list, &[1]));
    assert_eq!(shrunk, r#"{"locals": {"a": ["b"]}}"#);
    let replaced = applied(Change::replace_expression(&file, first, "1"));
    assert_eq!(replaced, r#"{"locals": {"a": [1, "c"]}}"#);
    let two = Change::replace_expression(&file, first, "1, 2");
    assert_eq!(two, Err(EditError::InvalidText));
}

#[test]
fn a_comment_never_becomes_text() {
    let file = file("b {\n  a = <<E\n${x}\nE\n  c = [\n    y,\n  ]\n}\n");
    let above = |spelling| {
        let offset = expression(&file, spelling).span.start;
        applied(Change::insert_comment(&file, offset, "# n"))
    };

    assert!(above("x").starts_with("b {\n  # n\n  a = <<E\n"));
    assert!(above("y").contains("[\n    # n\n    y,"));
}

#[test]
fn a_rewrite_may_change_only_its_node() {
    let file = file("b {\n  tags {\n    \"k\" = 1\n  }\n  c = 2\n}\n");
    let tags = block(&file, "tags");
    let insert = |offset, text| {
        let edit = Edit::insert(offset, text);
        outcome(Change::rewrite_item(&file, tags.span(), [edit]))
    };

    let fixed = insert(tags.kind.span.end, " =").unwrap();
    assert_eq!(fixed, "b {\n  tags = {\n    \"k\" = 1\n  }\n  c = 2\n}\n");
    assert_eq!(
        insert(tags.kind.span.end, " {}\n  d ="),
        Err(EditError::Misread)
    );
    assert_eq!(insert(0, "x"), Err(EditError::WrongNode));
}

#[test]
fn text_that_was_not_utf8_is_never_changed() {
    let source = Source::from_bytes("/module/main.tf".into(), b"a = 1 # \xe9\n");
    let file = SourceFile::parse(source, FileKind::Configuration, None);

    let change = Change::remove_item(&file, item(&file, "a").span());
    assert_eq!(outcome(change), Err(EditError::NotUtf8));
}
