//! A resource's whole list: its form, how its entries bear on each other, and the fixes.

use super::entry::{Remedy, Verdict, judge};
use super::rules::*;
use crate::tags::{add_ignore_tags, comma_after};
use crate::{Context, Fix, Severity};
use iac_model::{Declaration, Kind, Located, SourceFile};
use iac_syntax::{Attribute, Edit, Expr, ExprKind, Span, comment_spans, quote};
use std::collections::BTreeSet;

/// Past this, only the first finding of a list carries the fix for all of it.
const MAX_REPEATED_EDITS: usize = 50;

pub(in crate::rules) fn check_lists(cx: &mut Context) {
    let module = cx.module;
    for resource in module.of_kind(Kind::Resource) {
        let Some(list) = resource.lifecycle("ignore_changes") else {
            continue;
        };
        let (file, value) = (list.file, &list.node.value);
        let is_all = |entry: &Expr| {
            matches!(
                entry
                    .as_keyword()
                    .or(entry.as_str())
                    .unwrap_or(&file.text()[entry.span]),
                "all" | "*"
            )
        };
        let names_all = cx
            .schemas
            .block(resource)
            .is_some_and(|(shape, _)| shape.field("all").is_some())
            || resource.has("all");
        match value.as_tuple() {
            // An unclosed list is for the syntax error to explain.
            Some(_) if !file.text()[value.span].ends_with(']') => {}
            Some(entries) if !names_all && entries.iter().any(is_all) => {
                keyword_all(cx, list, entries.len() == 1)
            }
            Some(entries) => check_entries(cx, resource, list.value(), entries),
            None if &file.text()[value.span] == spelling(file, "all").as_str() => {}
            None if is_all(value) => keyword_all(cx, list, true),
            None => missing_brackets(cx, resource, list.value()),
        }
    }
}

fn spelling(file: &SourceFile, path: &str) -> String {
    if file.is_json {
        quote(path)
    } else {
        path.to_owned()
    }
}

fn keyword_all(cx: &mut Context, list: Located<Attribute>, is_alone: bool) {
    let (file, span) = (list.file, list.node.value.span);
    let source = &file.text()[span];
    let comments: Vec<&str> = comment_spans(source)
        .into_iter()
        .filter(|_| !file.is_json)
        .map(|comment| &source[comment])
        .collect();
    let kept = (!comments.is_empty())
        .then(|| Edit::insert_above(file.text(), list.node.name.span.start, &comments.join("\n")));
    let all = spelling(file, "all");
    let fix = Fix::choice(
        format!("Change to `{all}`"),
        file,
        kept.into_iter().chain([Edit::replace(span, &all)]),
    )
    .safe_if(is_alone);
    cx.error(
        &LIST_FORM,
        file.at(span),
        format!("To ignore everything, write just `{all}`, with no list"),
    )
    .fix([fix]);
    cx.claimed.push(file.at(span));
}

fn missing_brackets(cx: &mut Context, resource: Declaration, value: Located<Expr>) {
    let Some(verdict) =
        judge(cx, resource, value).filter(|_| !matches!(value.node.kind, ExprKind::Invalid(_)))
    else {
        return;
    };
    let location = value.file.at(value.node.span);
    cx.claimed.push(location.clone());
    if let Some(problem) = verdict
        .problem
        .as_ref()
        .filter(|problem| problem.rule.code == COMPUTED.code)
    {
        cx.error(&COMPUTED, location, &problem.message);
        return;
    }
    let entry = verdict
        .meaning()
        .map_or(value.file.text()[value.node.span].to_owned(), |path| {
            spelling(value.file, path)
        });
    let fix = Fix::choice(
        "Put it in a list",
        value.file,
        [Edit::replace(value.node.span, format!("[{entry}]"))],
    )
    .safe_if(verdict.meaning().is_some());
    cx.error(
        &LIST_FORM,
        location,
        "Even a single entry needs brackets around it",
    )
    .fix([fix]);
}

fn check_entries(cx: &mut Context, resource: Declaration, list: Located<Expr>, entries: &[Expr]) {
    let file = list.file;
    let mut verdicts: Vec<Option<Verdict>> = entries
        .iter()
        .map(|entry| judge(cx, resource, list.with(entry)))
        .collect();
    let meant: BTreeSet<String> = verdicts
        .iter()
        .flatten()
        .filter_map(Verdict::meaning)
        .map(str::to_owned)
        .collect();
    verdicts
        .iter_mut()
        .flatten()
        .for_each(|verdict| weigh_against_others(verdict, &meant));
    let remedies: Vec<Option<&Remedy>> = verdicts
        .iter()
        .map(|verdict| {
            verdict
                .as_ref()
                .filter(|each| each.problem.is_some())
                .map(|each| &each.remedy)
        })
        .collect();
    let whole = whole_list_fix(list, entries, &remedies);
    let mut is_first = true;
    for (index, verdict) in verdicts.iter().enumerate() {
        let Some((verdict, problem)) = verdict
            .as_ref()
            .and_then(|verdict| Some((verdict, verdict.problem.as_ref()?)))
        else {
            continue;
        };
        let span = entries[index].span;
        let mut fixes = Vec::new();
        match &verdict.remedy {
            Remedy::Choose(paths) => {
                fixes.extend(verdict.counted.as_ref().map(|_| {
                    Fix::choice(
                        "Delete the entry",
                        file,
                        deletions(list, entries, &|each| each == index),
                    )
                }));
                fixes.extend(paths.iter().map(|path| {
                    Fix::choice(
                        format!("Change to `{path}`"),
                        file,
                        [Edit::replace(span, spelling(file, path))],
                    )
                }));
            }
            _ if std::mem::take(&mut is_first) || whole.edits.len() <= MAX_REPEATED_EDITS => {
                fixes.push(whole.clone())
            }
            _ => {}
        }
        let provider = cx
            .module
            .get(&resource.provider())
            .filter(|_| crate::rules::tag_fights::is_aws(resource));
        fixes.extend(
            verdict
                .prefix
                .as_ref()
                .zip(provider)
                .and_then(|(prefix, provider)| {
                    Some(
                        add_ignore_tags(provider, "key_prefixes", prefix)?
                            .and(file, deletions(list, entries, &|each| each == index)),
                    )
                }),
        );
        cx.report(
            problem.rule,
            problem.severity,
            file.at(span),
            &problem.message,
        )
        .fix(fixes);
        cx.claimed.push(file.at(span));
    }
}

fn weigh_against_others(verdict: &mut Verdict, meant: &BTreeSet<String>) {
    let is_within = |path: &String, outer: &str| {
        path.strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
    };
    if verdict.counted.as_ref().is_some_and(|map| {
        meant
            .range(map.clone()..)
            .take_while(|path| path.starts_with(map))
            .any(|path| is_within(path, map))
    }) {
        verdict.remedy = Remedy::Delete;
    }
    let key = verdict
        .meaning()
        .and_then(|path| path.strip_prefix("tags_all["))
        .filter(|_| verdict.problem.is_none());
    if let Some(twin) = key
        .map(|key| format!("tags[{key}"))
        .filter(|twin| !meant.contains(twin) && !meant.contains("tags"))
    {
        let message = format!(
            "An outside edit shows up in `tags`, so this alone does not protect it; ignore `{twin}`"
        );
        *verdict = Verdict::faulty(
            &TAGS_ALL,
            Severity::Warning,
            message,
            Remedy::Choose(vec![twin]),
        );
    }
}

fn whole_list_fix(list: Located<Expr>, entries: &[Expr], remedies: &[Option<&Remedy>]) -> Fix {
    let rewrites = entries
        .iter()
        .zip(remedies)
        .filter_map(|(entry, remedy)| match remedy {
            Some(Remedy::Rewrite(path)) => {
                Some((path, Edit::replace(entry.span, spelling(list.file, path))))
            }
            _ => None,
        });
    let (paths, mut edits): (Vec<&String>, Vec<Edit>) = rewrites.unzip();
    edits.extend(deletions(list, entries, &|index| {
        remedies[index] == Some(&Remedy::Delete)
    }));
    let title = match (
        &paths[..],
        remedies
            .iter()
            .filter(|remedy| **remedy == Some(&Remedy::Delete))
            .count(),
    ) {
        ([path], 0) => format!("Rewrite as `{path}`"),
        ([], 1) => "Delete the entry".to_owned(),
        (_, deleted) => format!("Mend {} entries of this list", paths.len() + deleted),
    };
    Fix::safe(title, list.file, edits)
}

/// Deletes entries with their commas, and their lines where no comment is on them.
fn deletions(
    list: Located<Expr>,
    entries: &[Expr],
    is_deleted: &dyn Fn(usize) -> bool,
) -> Vec<Edit> {
    let text = list.file.text();
    let comma = |index: usize| {
        comma_after(
            text,
            entries[index].span.end,
            entries
                .get(index + 1)
                .map_or(list.node.span.end, |next| next.span.start),
        )
    };
    let with_spaces = |span: Span| {
        Span::new(
            span.start as usize,
            text.len()
                - text[span.end as usize..]
                    .trim_start_matches([' ', '\t'])
                    .len(),
        )
    };
    let mut edits = Vec::new();
    for index in (0..entries.len()).filter(|&index| is_deleted(index)) {
        let mut span = entries[index].span;
        match comma(index).map(|at| Span {
            start: at,
            end: at + 1,
        }) {
            Some(comma)
                if text[span.end as usize..comma.start as usize]
                    .trim()
                    .is_empty() =>
            {
                span = span.to(comma)
            }
            Some(comma) => edits.push(Edit::delete(comma)),
            None => {}
        }
        edits.push(Edit::delete_lines(text, with_spaces(span)));
    }
    // A list that had no trailing comma gets none, which JSON would refuse.
    let last = entries
        .len()
        .checked_sub(1)
        .filter(|&last| is_deleted(last) && comma(last).is_none());
    if let Some(at) = last
        .and_then(|last| (0..last).rfind(|&index| !is_deleted(index)))
        .and_then(comma)
    {
        let spaced = with_spaces(Span {
            start: at,
            end: at + 1,
        });
        edits.push(Edit::delete(
            if text[spaced.end as usize..].starts_with(['#', '/']) {
                Span {
                    end: at + 1,
                    ..spaced
                }
            } else {
                spaced
            },
        ));
    }
    edits
}
