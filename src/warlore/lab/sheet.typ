#let data = json(bytes(sys.inputs.data))
#let (margin, gutter, quiet) = (10mm, 4mm, luma(70))
#set document(title: data.title)
#set page(paper: data.paper, margin: margin, columns: 3)
#set columns(gutter: gutter)
#set par(leading: 0.4em, spacing: 0.55em)

#let section-title(words) = block(
  sticky: true, above: 1em, below: 0.45em, width: 100%,
  stroke: (bottom: 0.5pt), inset: (bottom: 0.25em), text(1.15em, strong(words)),
)

#let entry(it) = block(
  width: 100%, spacing: 0.55em, outset: 0.2em, fill: if it.house { rgb("#f7ecc4") },
  par(hanging-indent: 0.8em, {
    if it.house [★ ]
    strong(it.name)
    if it.assumed [†]
    if it.value == "" [: ] else [: #it.value.trim(".", at: end). ]
    text(quiet, it.note)
  }),
)

#let look-up(it) = block(breakable: false, above: 1em, {
  section-title(it.title)
  if it.note != "" { par(text(quiet, it.note)) }
  set text(0.9em)
  table(
    columns: (auto,) + (1fr,) * (it.columns.len() - 1), align: center,
    inset: (x, y) => (x: if x == 0 { 0.5em } else { 0pt }, y: 0.3em),
    stroke: 0.3pt + luma(170), fill: (x, y) => if x == 0 or y == 0 { luma(235) },
    ..it.columns.map(strong),
    ..it.rows.join().map(((words, bold)) => if bold { strong(words) } else { words }),
  )
})

#let body(size) = {
  set text(size)
  text(1.9em, strong(data.title))
  par(text(quiet, data.credit))
  par[† marks an assumed value or reading.]
  if data.houses.len() > 0 { par[★ marks the house rules: #data.houses.join(", ").] }
  if data.removed.len() > 0 { par[★ Taken out: #data.removed.join(", ").] }
  data.grids.map(look-up).join()
  for section in data.sections {
    section-title(section.title)
    if section.note != "" { par(text(quiet, section.note)) }
    section.entries.map(entry).join()
  }
}

// The largest type that fits two pages, with a little spare for the ends of columns.
#context {
  let width = (page.width - 2 * margin - 2 * gutter) / 3
  let room = 5.7 * (page.height - 2 * margin)
  let fits(size) = measure(body(size), width: width).height <= room
  let size = (10pt, 9pt, 8.25pt, 7.5pt, 7pt, 6.5pt, 6pt).find(fits)
  body(if size == none { 5.5pt } else { size })
}
