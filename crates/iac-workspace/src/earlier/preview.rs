//! Putting both versions of a root to the preview.

use super::EarlierVersion;
use crate::assignment::Assignment;
use crate::root::Root;
use crate::workspace::Workspace;
use iac_graph::preview::{Extent, Preview, Question, State, Version, preview};
use iac_graph::{Gap, GapReason, GapSubject};
use iac_model::Location;
use iac_sema::Unit;
use iac_terragrunt::UnitConfig;

impl EarlierVersion {
    /// What a plan of `unit` would do, if this version of its root is what was applied.
    pub fn preview(
        &self,
        present: &Workspace,
        root: &Root,
        unit: &Unit,
        assignments: &[Assignment],
        state: Option<&State>,
        extent: Extent,
    ) -> Preview {
        // With a module on one side only, all of it would seem to come or to go.
        for version in [present, &self.workspace] {
            if let Some(config) = version.unit_config(root.folder())
                && let Some(reason) = version.missing_source(&config)
            {
                let reason = if std::ptr::eq(version, present) {
                    GapReason::UnknownSource(reason)
                } else {
                    GapReason::EarlierSource
                };
                let gap = Gap {
                    subject: GapSubject::RootModule,
                    reason,
                };
                return Preview {
                    incomplete: vec![gap],
                    ..Preview::default()
                };
            }
        }

        let old_root = self.workspace.root(root.folder());
        let old_unit = self.workspace.unit(&old_root, assignments).unit;

        preview(&Question {
            old: Version {
                unit: &old_unit,
                graph: old_root.graph(),
            },
            new: Version {
                unit,
                graph: root.graph(),
            },
            history: self,
            state,
            extent,
            assigned_at: &|name| {
                let place = present.assigned_at(unit.inputs(), name)?;
                Some(self.edit_behind(present, unit, &place).unwrap_or(place))
            },
        })
    }

    /// The first new line among those that an input of a Terragrunt unit is made from.
    fn edit_behind(&self, present: &Workspace, unit: &Unit, input: &Location) -> Option<Location> {
        let places = present.evaluate_terragrunt(unit.root().unit_folder.as_ref()?, |evaluation| {
            UnitConfig::read(evaluation);
            evaluation.behind_value(input)
        });

        places.into_iter().find(|place| {
            let text = &place.source.text;
            let start = iac_syntax::line_span(text, place.span.start).start;
            let line = text[start as usize..place.span.end as usize].trim();

            self.workspace
                .file(place.path())
                .is_none_or(|old| !old.text().contains(line))
        })
    }
}
