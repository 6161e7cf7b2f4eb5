//! Conditions, operators, `for`, and steps into a value.

use indexmap::IndexMap;

use super::evaluator::{Evaluator, Frame, name_of_free_input};
use super::values::{self, bool_of, number_of, text_of, unknown_from, with_member};
use crate::build::template::{UNKNOWN, is_open, is_unknown, open, sorted, unknown};
use crate::source::Value;
use crate::source::hcl::{Expression, Loop, Operator, Step};

impl Evaluator<'_, '_> {
    pub fn choose(&mut self, [condition, then, otherwise]: &[Expression; 3], frame: &Frame) -> Option<Value> {
        match bool_of(&self.evaluate(condition, frame)?) {
            Some(holds) => self.evaluate(if holds { then } else { otherwise }, frame),
            None => {
                let [then, otherwise] = [then, otherwise].map(|branch| self.value(branch, frame));
                Some(if self.spend_on(&then, 0) && then == otherwise {
                    then
                } else {
                    unknown_from([&then, &otherwise])
                })
            }
        }
    }

    pub fn operate(&mut self, operator: Operator, [left, right]: &[Expression; 2], frame: &Frame) -> Option<Value> {
        let left = self.evaluate(left, frame)?;
        let deciding = matches!(operator, Operator::And | Operator::Or).then_some(operator == Operator::Or);
        if deciding.is_some() && bool_of(&left) == deciding {
            return deciding.map(Value::from);
        }
        let right = self.evaluate(right, frame)?;
        if let Some(deciding) = deciding {
            let result = bool_of(&right).filter(|right| *right == deciding || bool_of(&left).is_some());
            return Some(result.map_or_else(|| unknown(""), Value::from));
        } else if matches!(operator, Operator::Eq | Operator::NotEq) {
            return Some(
                self.are_equal(&left, &right)
                    .map_or_else(|| unknown(""), |it| (it == (operator == Operator::Eq)).into()),
            );
        }
        let Some((a, b)) = number_of(&left).zip(number_of(&right)) else { return Some(unknown_from([&left, &right])) };
        match operator {
            Operator::Less => Some((a < b).into()),
            Operator::LessEq => Some((a <= b).into()),
            Operator::Greater => Some((a > b).into()),
            Operator::GreaterEq => Some((a >= b).into()),
            Operator::Plus => values::number(a + b),
            Operator::Minus => values::number(a - b),
            Operator::Mul => values::number(a * b),
            Operator::Div => values::number(a / b),
            _ => values::number(a % b),
        }
    }

    /// `None` if that is not known.
    pub fn are_equal(&mut self, left: &Value, right: &Value) -> Option<bool> {
        for (input, other) in [(left, right), (right, left)] {
            if let Some(text) = other.text().filter(|_| !is_unknown(other)) {
                self.offer(input, [text, "default"]);
            }
        }
        let mut is_known = |side: &Value| self.spend_on(side, 0) && !side.mentions(UNKNOWN);
        (is_known(left) && is_known(right)).then(|| left == right)
    }

    /// Each key and value of a list or a mapping. A set's keys are its values.
    pub fn entries(collection: &Value, is_set: bool) -> Vec<(Value, Value)> {
        let key =
            |index: usize, item: &Value| if is_set { item.clone() } else { serde_json::Number::from(index).into() };
        let items = collection.items().iter().enumerate().map(|(index, item)| (key(index, item), item.clone()));
        items.chain(sorted(collection).map(|(key, it)| (key.as_str().into(), it.clone()))).collect()
    }

    pub fn repeat(&mut self, each: &Loop, frame: &Frame) -> Option<Value> {
        let collection = self.evaluate(&each.collection, frame)?;
        if !collection.is_list() && !collection.is_mapping() {
            return is_unknown(&collection).then(|| unknown_from([&collection]));
        }
        let is_set = matches!(&each.collection, Expression::Call { name, .. } if name.str() == "toset");
        let mut results = Vec::new();
        for (key, item) in Self::entries(&collection, is_set) {
            if !self.spend(1) {
                return Some(unknown(""));
            }
            let frame = frame.with(&each.value_name, item).with(each.key_name.as_deref().unwrap_or_default(), key);
            let holds =
                each.condition.as_ref().map_or(Some(true.into()), |it| self.part(it, &frame)).map(|it| bool_of(&it))?;
            self.guesses += usize::from(holds.is_none());
            if holds != Some(false) {
                let key = each.key.as_ref().map_or(Some(Value::default()), |key| self.part(key, &frame))?;
                results.push((key, self.part(&each.value, &frame)?));
            }
        }
        if each.key.is_none() {
            self.guesses += usize::from(is_open(&collection));
            return Some(results.into_iter().map(|(_, value)| value).collect());
        }
        if each.groups {
            let mut groups: IndexMap<String, Vec<Value>> = IndexMap::new();
            for (key, value) in results {
                groups.entry(text_of(&key)?.str().to_owned()).or_default().push(value);
            }
            results = groups.into_iter().map(|(key, group)| (key.as_str().into(), Value::from_iter(group))).collect();
        }
        let object =
            results.into_iter().fold(Value::mapping([]), |object, (key, value)| with_member(object, &key, value));
        Some(if is_open(&collection) { open(object) } else { object })
    }

    pub fn follow(&mut self, value: Value, steps: &[Step], frame: &Frame) -> Option<Value> {
        let (mut value, mut steps) = (value, steps);
        while let Some((step, rest)) = steps.split_first() {
            (value, steps) = match step {
                Step::Attribute(name) => (self.pick(&value, &name.as_str().into())?, rest),
                Step::Index(key) => (self.evaluate(key, frame).and_then(|key| self.pick(&value, &key))?, rest),
                Step::Each | Step::EachAttribute if is_unknown(&value) => (value, rest),
                Step::Each | Step::EachAttribute => {
                    let is_own = |it: &&Step| matches!(step, Step::Each) || matches!(it, Step::Attribute(_));
                    let (own, rest) = rest.split_at(rest.iter().take_while(is_own).count());
                    (self.follow_each(&value, own, frame)?, rest)
                }
            };
        }
        Some(value)
    }

    /// What is no list counts as one of a single item, or of none if it is null.
    fn follow_each(&mut self, value: &Value, steps: &[Step], frame: &Frame) -> Option<Value> {
        let items = if value.is_list() || !value.exists() { value.items() } else { std::slice::from_ref(value) };
        self.deeper(items.len(), |this| items.iter().map(|item| this.follow(item.clone(), steps, frame)).collect())
    }

    /// A member or an item.
    pub fn pick(&mut self, collection: &Value, key: &Value) -> Option<Value> {
        if is_unknown(collection) {
            // An attribute of a resource still says whose it is, but a part of an input is not that input.
            return Some(if name_of_free_input(collection).is_some() { unknown("") } else { collection.clone() });
        } else if is_unknown(key) {
            self.offer(key, sorted(collection).map(|(name, _)| name.as_str()));
            return Some(unknown_from([collection]));
        } else if collection.is_list() {
            return collection.items().get(values::index_of(key)?).cloned();
        }
        let rest = collection.get(UNKNOWN);
        let unseen = || rest.exists().then(|| if is_unknown(rest) { rest.clone() } else { unknown("") });
        values::member(collection, text_of(key)?.str()).cloned().or_else(unseen)
    }
}
