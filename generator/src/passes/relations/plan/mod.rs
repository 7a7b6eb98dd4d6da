//! Describes the conversion of a kind as a plan, which the engine of the `crdsmith` crate applies to JSON.

mod enums;
mod planner;
mod structs;

use crdsmith::conversion::plan::{Mapping, Plan};

use self::planner::{Planner, Subject};
use super::differences;
use crate::model::declared::{Conversion, Declarations, Direction, KindPlan, Links};

pub(super) fn of_kinds(declarations: &Declarations, conversions: &[Conversion]) -> Vec<KindPlan> {
    let by_types = conversions.iter().map(|conversion| ([conversion.old, conversion.new], conversion)).collect();
    let plan_of = |root: &Conversion| {
        let versions = root.kinds?;
        let mut planner = Planner::new(declarations, &by_types, root);
        let (mut plan, mut code) = (Plan::default(), Vec::new());
        while let Some(subject) = planner.subject(plan.upgrade.len()) {
            let mappings = [Direction::Up, Direction::Down].map(|direction| mapping(&mut planner, subject, direction));
            if mappings.iter().any(runs_code) {
                code.push((plan.upgrade.len(), subject.types));
            }
            let [up, down] = mappings;
            plan.upgrade.push(up);
            plan.downgrade.push(down);
        }
        let (defaults, differences) = (planner.into_defaults(), differences::find(declarations, &by_types, root));
        Some(KindPlan { versions, plan, code, defaults, differences, origin: root.origin })
    };
    conversions.iter().filter_map(plan_of).collect()
}

fn mapping(planner: &mut Planner<'_>, subject: Subject, direction: Direction) -> Mapping {
    let conversion = planner.conversions[&subject.types];
    let described = match (&conversion.links, subject.variant) {
        _ if subject.types.iter().any(|id| planner.declarations[*id].wire_as.is_some()) => None,
        (Links::Fields(links), _) => structs::of_struct(planner, conversion, links, direction).map(Mapping::Struct),
        (Links::Variants(links), None) => enums::of_enum(planner, conversion, links, direction).map(Mapping::Enum),
        (Links::Variants(links), Some(index)) => {
            structs::of_variant(planner, conversion, &links[index], direction).map(Mapping::Struct)
        }
    };
    described.unwrap_or(Mapping::Code)
}

fn runs_code(mapping: &Mapping) -> bool {
    match mapping {
        Mapping::Struct(mapping) => mapping.runs_code,
        Mapping::Enum(_) => false,
        Mapping::Code => true,
    }
}
