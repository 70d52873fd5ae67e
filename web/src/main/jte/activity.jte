@import dev.stoker.history.RunRecord
@import dev.stoker.history.Verdicts
@import dev.stoker.ops.LogWindow
@import dev.stoker.web.Activity
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@import java.util.List
@param Page page
@param Activity activity
@param boolean running
@param List<RunRecord> runs
@param LogWindow log
!{String base = "/activities/" + activity.id(); var answer = Verdicts.table(activity.answer());}
@template.part.layout(page = page, title = activity.purpose().title(), area = "Job tracker", content = @`
  <p class="crumbs"><a href="/runs">Job tracker</a> / Command</p>
  <div class="head">
    <div>
      <h1>${activity.purpose().title()} @template.part.badge(running ? "running" : activity.status())</h1>
      <p class="facts">Started ${Show.time(activity.started())}@if(running) · It goes on if you leave this page@endif</p>
    </div>
    <div class="actions">
      @if(running)<form method="post" action="${base}/stop">@template.part.fields(page)<button class="danger">Stop</button></form>@endif
      <a class="button" href="${activity.purpose().back()}">Back</a>
    </div>
  </div>
  @if(activity.error() != null)<div class="problem" role="alert"><p class="fact">@template.part.text(activity.error())</p></div>@endif
  @for(var update : Show.tables(answer.get("updates")))
    !{boolean saved = Boolean.TRUE.equals(answer.get("saved"));}
    <p class="banner ${saved ? "good" : "warn"}"><span><strong>${saved ? "Updated" : "Held back"}</strong> ${update.get("library") + " from " + update.get("from") + " to " + update.get("to")}</span></p>
  @endfor
  @if(!activity.verdicts().isEmpty())
    <section class="card">
      <header><h2>Verdict</h2></header>
      @for(var verdict : activity.verdicts())@template.part.verdict(verdict = verdict)@endfor
    </section>
  @endif
  <div id="made" hx-get="${running && !activity.purpose().pipelines().isEmpty() ? base : null}" hx-trigger="${running ? "every 1s" : null}" hx-select="#made" hx-swap="outerHTML">
    @if(!runs.isEmpty())<section class="card"><header><h2>Runs</h2></header>@template.part.runTable(runs)</section>@endif
  </div>
  @template.part.log(log, base, running, "Output")
`)
