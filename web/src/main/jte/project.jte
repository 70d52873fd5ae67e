@import dev.stoker.history.RunRecord
@import dev.stoker.ops.Jobs
@import dev.stoker.project.Project
@import dev.stoker.protocol.Diagnostic
@import dev.stoker.web.Drawing
@import dev.stoker.web.Page
@import dev.stoker.web.Said
@import dev.stoker.web.Show
@import java.time.LocalDate
@import java.util.List
@import java.util.Map
@param Page page
@param Project project
@param Map<String, RunRecord> last
@param Drawing flow
@param List<Jobs.Listed> jobs
@param List<Diagnostic> problems
@param List<Said.Line> prompts
@param LocalDate today
@template.part.layout(page = page, title = "Project", area = "Project", content = @`
  @template.part.projectHead(project, "Overview")
  @template.part.prompts(prompts, true)
  <section class="card" id="pipelines" hx-get="/" hx-trigger="every 5s" hx-select="#pipelines" hx-swap="outerHTML">
    <header><h2>Pipelines</h2></header>
    @if(project.pipelines().isEmpty())
      <p class="empty"><strong>No pipelines yet</strong>A <code>[pipelines.NAME]</code> table in <code>stoker.toml</code> makes one.</p>
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>Name</th><th>Language</th><th>Runtime</th><th>Last status</th><th>Last run</th><th><span class="unseen">Actions</span></th></tr></thead>
          <tbody>
          @for(var pipeline : project.pipelines().values())
            !{var run = last.get(pipeline.name()); String name = Show.url(pipeline.name());}
            <tr>
              <th scope="row"><a id="pipeline-${name}" href="/pipelines/${name}">${pipeline.name()}</a> @if(pipeline.manual())@template.part.badge("manual")@endif</th>
              <td>${pipeline.language().id()}</td>
              <td class="tight">${pipeline.runtime().value()} @if(project.pinOf(pipeline, today) != null)@template.part.badge("pinned")@endif</td>
              <td>@template.part.badge(word = run == null ? "never run" : run.status().id())</td>
              <td class="tight">@if(run != null)<a id="last-${name}" href="/runs/${run.id()}">#${run.id()}</a> <span class="muted">${Show.time(run.started())} · ${Show.took(run)}</span>@endif</td>
              <td class="end"><a id="launch-${name}" class="button small" href="/run?target=${name}" aria-label="Run ${pipeline.name()}">Run</a></td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
  </section>
  @if(!project.pipelines().isEmpty())
    <section class="card">
      <header><h2>Data flow</h2><span class="muted">What each pipeline reads and writes</span></header>
      @template.part.graph(flow, "Data flow")
    </section>
  @endif
  @template.part.problems(problems)
  <section class="card" id="jobs">
    <header><h2>Jobs</h2></header>
    @if(project.jobs().isEmpty())
      <p class="empty"><strong>No jobs yet</strong>A <code>[jobs.NAME]</code> table with <code>pipelines</code> and a <code>schedule</code> runs them while this server is up.</p>
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>Name</th><th>Pipelines</th><th>Schedule</th><th>Next run</th><th>Last firing</th><th><span class="unseen">Actions</span></th></tr></thead>
          <tbody>
          @for(var listed : jobs)
            !{var job = listed.job();}
            <tr>
              <th scope="row">${job.name()}</th>
              <td>${String.join(", ", job.pipelines())}@if(job.cluster() != null) <span class="muted">on ${job.cluster()}</span>@endif</td>
              <td class="tight">@if(job.schedule() == null)<span class="muted">By hand</span>@else<code>${job.schedule().value()}</code>@endif</td>
              <td class="tight">@if(listed.next() != null)${Show.time(listed.next(), job.zone())}@endif</td>
              <td>
                @if(listed.running())
                  @template.part.badge("running")
                @elseif(listed.firings().isEmpty())
                  <span class="muted">None</span>
                @else
                  !{var firing = listed.firings().get(0).firing();}
                  @template.part.badge(firing.state().id()) <span class="muted">${firing.error()}</span>
                @endif
              </td>
              <td class="end"><a class="button small" href="/run?target=${Show.url(job.name())}" aria-label="Run ${job.name()}">Run</a></td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
  </section>
`)
