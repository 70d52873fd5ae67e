@import dev.stoker.history.RunRecord
@import dev.stoker.history.Status
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@param Page page
@param RunRecord run
@param String tab
@param String detail = null
!{String base = "/runs/" + run.id();}
<p class="crumbs"><a href="/runs">Job tracker</a> / <a href="/pipelines/${Show.url(run.pipeline())}">${run.pipeline()}</a></p>
<div class="head">
  <div>
    <h1>Run #${run.id()} @template.part.badge(run.status().id())</h1>
    <p class="facts">
      Runtime ${run.runtime()} · Started ${Show.time(run.started())}
      @if(run.finished() != null) · Took ${Show.took(run)} · ${run.warm() ? "Warm driver" : "New JVM"}@endif
      @if(run.profile() != null) · Profile ${run.profile()}@endif
      @for(var parameter : run.params().entrySet()) · <code>${parameter.getKey()}=${Show.brief(String.valueOf(parameter.getValue()), 60)}</code>@endfor
    </p>
  </div>
  <div class="actions">
    @if(run.status() == Status.RUNNING)
      <form method="post" action="${base}/cancel">@template.part.fields(page)<button class="danger">Cancel run</button></form>
    @endif
    <details class="menu">
      <summary class="button">Actions</summary>
      <div>
        <a href="${base}/debug">Rerun as debug job</a>
        <a href="/run?target=${Show.url(run.pipeline())}">Run the pipeline again</a>
        <a href="/dependencies?pipeline=${Show.url(run.pipeline())}">Dependencies</a>
      </div>
    </details>
  </div>
</div>
@if(run.error() != null)<div class="problem"><p class="fact">@template.part.text(run.error())</p></div>@endif
<nav class="tabs" aria-label="Run">
  @template.part.link(base, "Log", tab)
  @template.part.link(base + "/environment", "Spark details", tab)
</nav>
@if(detail != null)
  <nav class="pills" aria-label="Spark details">
    @template.part.link(base + "/environment", "Environment", detail)
    @template.part.link(base + "/shuffles", "Stages and shuffles", detail)
  </nav>
@endif
