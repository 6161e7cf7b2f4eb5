//! A bar chart as SVG.

const COLOURS: [&str; 3] = ["#d97706", "#2563eb", "#9ca3af"];
const LEFT: f64 = 160.0;
const LONGEST_BAR: f64 = 440.0;

pub fn bars(title: &str, series: [&str; 3], groups: &[(&str, [f64; 3])]) -> String {
    let largest = groups.iter().flat_map(|(_, values)| *values).fold(0.0, f64::max);
    let height = 40 + 62 * groups.len();
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(
            r#"<rect width="720" height="{height}" fill="white"/><text x="10" y="22" font-size="15">{title}</text>"#
        ),
    ];
    for (top, (name, values)) in (38..).step_by(62).zip(groups) {
        lines.push(format!(r#"<text x="10" y="{}">{name}</text>"#, top + 28));
        for (((y, value), label), colour) in (top..).step_by(17).zip(values).zip(series).zip(COLOURS) {
            let width = value / largest * LONGEST_BAR;
            lines.push(format!(r#"<rect x="{LEFT}" y="{y}" width="{width:.0}" height="15" fill="{colour}"/>"#));
            lines.push(format!(r#"<text x="{:.0}" y="{}">{label} {value:.0}</text>"#, LEFT + width + 5.0, y + 12));
        }
    }
    lines.join("\n") + "\n</svg>\n"
}
