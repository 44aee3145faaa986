//! The modules of a crate import each other without cycles.
//!
//! Only siblings are compared: an import between a module and its own ancestor or descendant does
//! not count, and one in a nested module counts for its ancestor among the siblings. The source is
//! read line by line, which is enough for code that rustfmt has laid out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[test]
fn imports_form_no_cycle() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");

    let mut found = Vec::new();
    for entry in std::fs::read_dir(crates).unwrap() {
        let folder = entry.unwrap();
        let name = folder.file_name().to_string_lossy().into_owned();
        let source = folder.path().join("src");
        let read = |file: &str| std::fs::read_to_string(source.join(file)).ok();
        for import in imports_in_cycles(&read) {
            found.push(format!("{name}: {import}"));
        }
    }

    assert!(
        found.is_empty(),
        "these imports form cycles:\n{}",
        found.join("\n")
    );
}

#[test]
fn a_cycle_is_found_and_its_files_are_named() {
    check(
        &[
            ("lib.rs", "mod a;\nmod b;\npub mod c;\nmod d;"),
            ("a.rs", "use crate::b::B;"),
            ("b.rs", "use super::{\n    c::{self, C},\n    d::D,\n};"),
            ("c.rs", "pub(crate) use crate::a as first;"),
            ("d.rs", ""),
        ],
        &[
            "a.rs imports b.rs",
            "b.rs imports c.rs",
            "c.rs imports a.rs",
        ],
    );
}

#[test]
fn a_path_without_a_use_counts() {
    check(
        &[
            ("lib.rs", "mod a;\nmod b;"),
            ("a.rs", "use crate::b::B;"),
            ("b.rs", "fn f() { crate::a::g(); }"),
        ],
        &["a.rs imports b.rs", "b.rs imports a.rs"],
    );
}

#[test]
fn a_nested_import_counts_for_the_ancestor_among_the_siblings() {
    check(
        &[
            ("main.rs", "mod a;\nmod b;"),
            ("a/mod.rs", "mod inner;\nmod other;"),
            ("a/inner.rs", "use super::super::b::B;"),
            ("a/other.rs", ""),
            ("b.rs", "use crate::a::other::Other;"),
        ],
        &["a/inner.rs imports b.rs", "b.rs imports a/mod.rs"],
    );
}

#[test]
fn a_name_is_followed_through_a_re_export() {
    let root = "#[cfg(test)]\nmod testing;\nmod a;\nmod b;\nmod c;\n\
                pub use a::{A as First};\npub use c::*;\npub use b::*;";
    check(
        &[
            ("lib.rs", root),
            ("a.rs", "use crate::second;"),
            ("b.rs", "use super::First;\npub fn second() {}"),
            ("c.rs", "use crate::First;\npub fn third() {}"),
        ],
        &["a.rs imports b.rs", "b.rs imports a.rs"],
    );
}

#[test]
fn parents_comments_and_tests_make_no_cycle() {
    check(
        &[
            ("lib.rs", "mod a;\nmod b;\nuse a::A;\npub struct Root;"),
            (
                "a.rs",
                "mod inner;\nuse crate::{Root, b::B};\nuse inner::Inner;",
            ),
            ("a/inner.rs", "use super::A;"),
            (
                "b.rs",
                "// use crate::a::A;\n#[cfg(test)]\nmod tests {\n    use crate::a::A;\n}",
            ),
        ],
        &[],
    );
}

fn check(files: &[(&str, &str)], expected: &[&str]) {
    let files: BTreeMap<&str, &str> = files.iter().copied().collect();
    let read = |file: &str| files.get(file).map(|&text| text.to_owned());

    assert_eq!(imports_in_cycles(&read), expected);
}

/// Gives the text of a file, by its path from the crate's `src`.
type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The names that lead from the crate root to a module.
type ModulePath = Vec<String>;

type Modules = BTreeMap<ModulePath, Module>;

struct Module {
    file: String,
    /// Without comment lines and tests.
    code: String,
    imports: Vec<Import>,
}

/// One leaf of a `use` declaration.
struct Import {
    path: Vec<String>,
    /// The name that it brings into scope, or `*`.
    name: String,
}

/// An import from one sibling to another.
struct Edge<'a> {
    from: ModulePath,
    to: ModulePath,
    /// Where it is written, which may be in a descendant of `from`.
    file: &'a str,
}

/// Describes every import that is part of a cycle.
fn imports_in_cycles(read: ReadFile) -> Vec<String> {
    let mut modules = Modules::new();
    load_module(read, Vec::new(), &mut modules);
    let edges = sibling_edges(&modules);

    let mut found = BTreeSet::new();
    for edge in &edges {
        if reaches(&edges, &edge.to, &edge.from) {
            found.insert(format!("{} imports {}", edge.file, modules[&edge.to].file));
        }
    }
    found.into_iter().collect()
}

fn sibling_edges(modules: &Modules) -> Vec<Edge<'_>> {
    let mut edges = Vec::new();

    for (importer, module) in modules {
        for import in &module.imports {
            let Some(to) = resolve(modules, importer, importer, &import.path) else {
                continue;
            };
            if importer.starts_with(&to) || to.starts_with(importer) {
                continue;
            }

            edges.push(Edge {
                from: importer[..to.len()].to_vec(),
                to,
                file: &module.file,
            });
        }
    }
    edges
}

fn reaches(edges: &[Edge], start: &ModulePath, goal: &ModulePath) -> bool {
    let mut seen = BTreeSet::from([start]);
    let mut pending = vec![start];

    while let Some(module) = pending.pop() {
        for edge in edges {
            if edge.from == *module && seen.insert(&edge.to) {
                pending.push(&edge.to);
            }
        }
    }
    seen.contains(goal)
}

/// Follows `path`, as written in the module `scope`, to the first module that is neither `importer`
/// nor one of its ancestors. `None` if there is no such module on the way.
fn resolve(
    modules: &Modules,
    importer: &[String],
    scope: &[String],
    path: &[String],
) -> Option<ModulePath> {
    let mut current = scope.to_vec();

    for (index, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => current.clear(),
            "super" => current.truncate(current.len().checked_sub(1)?),
            "self" => {}
            name => {
                let child = child_path(&current, name);
                if modules.contains_key(&child) {
                    current = child;
                } else if index == 0 {
                    // It is another crate.
                    return None;
                } else {
                    return follow_re_export(modules, importer, &current, &path[index..]);
                }
            }
        }

        if !importer.starts_with(&current) {
            return Some(current);
        }
    }
    None
}

/// Goes on with [`resolve`] where `rest` starts with a name that `parent` may have imported itself.
fn follow_re_export(
    modules: &Modules,
    importer: &[String],
    parent: &[String],
    rest: &[String],
) -> Option<ModulePath> {
    let (name, below) = rest.split_first()?;

    for import in &modules[parent].imports {
        if import.name == "*" {
            let (_, source) = import.path.split_last()?;
            if let Some(source) = resolve(modules, importer, parent, source)
                && provides(&modules[&source], name)
            {
                return Some(source);
            }
        } else if import.name == *name {
            let path = [&import.path[..], below].concat();
            return resolve(modules, importer, parent, &path);
        }
    }
    None
}

/// Whether `module` defines or imports something called `name`.
fn provides(module: &Module, name: &str) -> bool {
    const ITEMS: [&str; 8] = [
        "const", "enum", "fn", "mod", "static", "struct", "trait", "type",
    ];

    let words: Vec<&str> = module
        .code
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .collect();
    let defines = words
        .windows(2)
        .any(|pair| ITEMS.contains(&pair[0]) && pair[1] == name);

    defines || module.imports.iter().any(|import| import.name == name)
}

fn child_path(parent: &[String], name: &str) -> ModulePath {
    let mut path = parent.to_vec();
    path.push(name.to_owned());
    path
}

/// Reads a module, and those that it declares.
fn load_module(read: ReadFile, path: ModulePath, modules: &mut Modules) {
    let (file, text) = read_module(read, &path);
    let code = without_comments_and_tests(&text);

    for name in declarations(&code, "mod ") {
        // A module with a body has no file.
        if !name.contains('{') {
            load_module(read, child_path(&path, &name), modules);
        }
    }

    let mut imports = Vec::new();
    for tree in declarations(&code, "use ") {
        flatten_use_tree(&tree, &mut imports);
    }

    imports.extend(inline_paths(&code));

    let module = Module {
        file,
        code,
        imports,
    };
    modules.insert(path, module);
}

/// The paths such as `crate::a::f` that are written where they are used. They bring no name into scope.
fn inline_paths(code: &str) -> Vec<Import> {
    let is_of_path = |character: char| character.is_alphanumeric() || "_:".contains(character);

    let mut found = Vec::new();
    for word in code.split(|character| !is_of_path(character)) {
        if word.starts_with("crate::") || word.starts_with("super::") {
            found.push(Import {
                path: word.split("::").map(str::to_owned).collect(),
                name: String::new(),
            });
        }
    }
    found
}

/// The name and text of a module's file.
fn read_module(read: ReadFile, path: &[String]) -> (String, String) {
    let stem = path.join("/");
    let candidates = if path.is_empty() {
        ["lib.rs".to_owned(), "main.rs".to_owned()]
    } else {
        [format!("{stem}.rs"), format!("{stem}/mod.rs")]
    };

    for file in &candidates {
        if let Some(text) = read(file) {
            return (file.clone(), text);
        }
    }
    panic!("none of {candidates:?} can be read");
}

/// Everything from `#[cfg(test)]` on is left out. Where it marks `mod name;`, only that line is,
/// since a crate root's re-exports may follow. So is a module that `#[path]` takes from the tests.
fn without_comments_and_tests(text: &str) -> String {
    let mut code = String::new();
    let mut lines = text.lines().map(str::trim);

    while let Some(line) = lines.next() {
        if line.starts_with("#[cfg(test)]") || line.starts_with("#[path") {
            let item = without_visibility(lines.next().unwrap_or_default());
            if item.starts_with("mod ") && item.ends_with(';') {
                continue;
            }
            break;
        }
        if !line.starts_with("//") {
            code.push_str(line);
            code.push('\n');
        }
    }
    code
}

/// What stands between `keyword` and `;`, for every line that starts with that keyword.
fn declarations(code: &str, keyword: &str) -> Vec<String> {
    let mut found = Vec::new();

    let mut start = 0;
    for line in code.split_inclusive('\n') {
        if let Some(rest) = without_visibility(&code[start..]).strip_prefix(keyword)
            && let Some((declaration, _)) = rest.split_once(';')
        {
            found.push(declaration.to_owned());
        }
        start += line.len();
    }
    found
}

fn without_visibility(item: &str) -> &str {
    if item.starts_with("pub(")
        && let Some((_, rest)) = item.split_once(") ")
    {
        return rest;
    }
    item.strip_prefix("pub ").unwrap_or(item)
}

/// Turns `a::{b, c::{self, D as E}}` into `a::b`, `a::c` and `a::c::D`, which is called `E`.
fn flatten_use_tree(tree: &str, imports: &mut Vec<Import>) {
    let mut groups: Vec<&str> = Vec::new();

    for piece in tree.split_inclusive(['{', ',', '}']) {
        let text = piece.trim_end_matches(['{', ',', '}']).trim();
        if piece.ends_with('{') {
            groups.push(text);
            continue;
        }

        if !text.is_empty() {
            imports.push(parse_import(&(groups.concat() + text)));
        }
        if piece.ends_with('}') {
            groups.pop();
        }
    }
}

fn parse_import(text: &str) -> Import {
    let (path, alias) = match text.split_once(" as ") {
        Some((path, alias)) => (path, Some(alias)),
        None => (text, None),
    };
    let path = path.strip_suffix("::self").unwrap_or(path);
    let last_segment = path.rsplit("::").next().unwrap_or(path);

    Import {
        path: path.split("::").map(str::to_owned).collect(),
        name: alias.unwrap_or(last_segment).to_owned(),
    }
}
