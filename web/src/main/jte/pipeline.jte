@import dev.stoker.history.RunRecord
@import dev.stoker.project.Pin
@import dev.stoker.project.Pipeline
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@import java.util.List
@param Page page
@param Pipeline pipeline
@param Pin pin
@param List<RunRecord> runs
!{String name = Show.url(pipeline.name());}
@template.part.layout(page = page, title = pipeline.name(), area = "Project", content = @`
  <p class="crumbs"><a href="/">Project</a> / Pipeline</p>
  <div class="head">
    <div>
      <h1>${pipeline.name()} @template.part.badge(runs.isEmpty() ? "never run" : runs.get(0).status().id())</h1>
      <p class="facts">${pipeline.language().id()} · <code>${pipeline.main().value()}</code> · Runtime ${pipeline.runtime().value()}@if(pin != null), pinned until ${pin.until().toString()}@endif</p>
    </div>
    <div class="actions">
      <a class="button" href="/dependencies?pipeline=${name}">Dependencies</a>
      <a class="button" href="/shuffles?pipeline=${name}">Time and shuffles</a>
      <a class="button primary" href="/run?target=${name}">Run</a>
    </div>
  </div>
  <div class="pair">
    @template.part.data("Inputs", pipeline.inputs())
    @template.part.data("Outputs", pipeline.outputs())
  </div>
  <section class="card" id="recent" hx-get="/pipelines/${name}" hx-trigger="every 5s" hx-select="#recent" hx-swap="outerHTML">
    <header><h2>Recent runs</h2><div class="actions"><a id="all-runs" href="/runs?pipeline=${name}">All runs</a></div></header>
    @if(runs.isEmpty())
      <p class="empty"><strong>It has not run yet</strong>Press Run, or type <code>stoker run ${pipeline.name()}</code>.</p>
    @else
      @template.part.runTable(runs)
    @endif
  </section>
`)
