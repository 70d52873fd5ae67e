@import dev.stoker.history.RunRecord
@import dev.stoker.history.Status
@import dev.stoker.web.Activity
@import dev.stoker.web.Page
@import java.util.List
@import java.util.Set
@param Page page
@param List<RunRecord> runs
@param Set<String> pipelines
@param String pipeline
@param Status status
@param String here
@param String newest
@param String older
@param List<Activity> activities
@template.part.layout(page = page, title = "Job tracker", area = "Job tracker", content = @`
  <div class="head">
    <div><h1>Job tracker</h1><p class="facts">Every run of this project: from here, from the command line and on schedule</p></div>
    <form class="bar" method="get" action="/runs">
      <label>Pipeline
        <select name="pipeline">
          <option value="">All</option>
          @for(var name : pipelines)<option value="${name}" selected="${name.equals(pipeline)}">${name}</option>@endfor
        </select>
      </label>
      <label>Status
        <select name="status">
          <option value="">All</option>
          @for(var each : Status.values())<option value="${each.id()}" selected="${each == status}">${each.id()}</option>@endfor
        </select>
      </label>
      <button>Filter</button>
    </form>
  </div>
  <div id="live" hx-get="${here}" hx-trigger="every 2s" hx-select="#live" hx-swap="outerHTML">
    !{var commands = activities.stream().filter(each -> each.isRunning() || activities.indexOf(each) < 3).toList();}
    @if(!commands.isEmpty())
      <nav class="commands" aria-label="Commands started here">
        <span class="muted">Started here</span>
        @for(var activity : commands)
          <a id="activity-${activity.id()}" href="/activities/${activity.id()}">${activity.purpose().title()} @template.part.badge(activity.status())</a>
        @endfor
      </nav>
    @endif
    <section class="card" id="runs">
      @if(!runs.isEmpty())
        @template.part.runTable(runs)
      @elseif(pipeline == null && status == null && newest == null)
        <p class="empty"><strong>Nothing has run yet</strong>Start a pipeline from the <a href="/">project</a>, or with <code>stoker run</code>.</p>
      @else
        <p class="empty"><strong>No run matches</strong><a href="/runs">Show all runs</a></p>
      @endif
    </section>
    <nav class="actions" aria-label="Pages">
      @if(newest != null)<a id="newest" class="button" href="${newest}">Newest</a>@endif
      @if(older != null)<a id="older" class="button" href="${older}" rel="next">Older</a>@endif
    </nav>
  </div>
`)
