@import dev.stoker.project.Pin
@import dev.stoker.project.Project
@import dev.stoker.template.Kind
@import dev.stoker.web.Page
@import java.time.LocalDate
@import java.util.List
@import java.util.Locale
@param Page page
@param Project project
@param String revision
@param List<Kind> customised
@param LocalDate today
!{boolean off = project.hasOwnBuildFiles();}
@template.part.layout(page = page, title = "Settings", area = "Project", content = @`
  @template.part.projectHead(project, "Settings")
  <section class="card" id="templates">
    <header>
      <h2>Build System template</h2>
      <span class="badge ${off ? "plain" : "good"}">${off ? "off" : "on"}</span>
      <form class="actions" method="post" action="/settings/templates">
        @template.part.fields(page, revision)
        <button class="small" name="state" value="${off ? "on" : "off"}">${off ? "Turn on" : "Turn off"}</button>
      </form>
    </header>
    <p class="lead">
      @if(off)
        Your own build files declare the dependencies. Turning templates on moves those into <code>stoker.toml</code>, and keeps each of your files with the ending <code>.orig</code>.
      @else
        Stoker generates each pipeline's build file from a template and keeps it in step with the dependencies. With templates off, those files are yours to edit.
      @endif
    </p>
    <div class="scroll"><table><tbody>
      @for(var kind : Kind.values())
        <tr>
          <th scope="row"><code>${kind.fileName()}</code></th>
          <td>${kind == Kind.POM ? "Java and Scala pipelines" : "Python pipelines"}</td>
          <td>@template.part.badge(customised.contains(kind) ? "customised" : "default")</td>
          <td class="end"><a class="button small" href="/settings/templates/${kind.name().toLowerCase(Locale.ROOT)}" aria-label="Edit and preview ${kind.fileName()}">Edit and preview</a></td>
        </tr>
      @endfor
    </tbody></table></div>
  </section>
  <section class="card" id="pins">
    <header><h2>Pins</h2><span class="muted">A pin holds off upgrades for at most ${Pin.MOST_DAYS} days</span></header>
    @if(project.pins().project() == null && project.pins().pipelines().isEmpty())
      <p class="empty"><strong>Nothing is pinned</strong>Every pipeline moves to a newer runtime once a trial shows the same outputs.</p>
    @else
      <div class="scroll">
        <table>
          <thead><tr><th>Holds</th><th>Runtime</th><th>Until</th><th>Reason</th><th><span class="unseen">Actions</span></th></tr></thead>
          <tbody>
          @if(project.pins().project() != null)@template.part.pin(page, revision, "", project.runtime().value(), project.pins().project(), today)@endif
          @for(var pin : project.pins().pipelines().entrySet())
            @template.part.pin(page, revision, pin.getKey(), project.pipeline(pin.getKey()).runtime().value(), pin.getValue(), today)
          @endfor
          </tbody>
        </table>
      </div>
    @endif
    <form class="bar foot" method="post" action="/settings/pin">
      @template.part.fields(page, revision)
      <label>Hold
        <select name="pipeline">
          <option value="">The whole project</option>
          @for(var name : project.pipelines().keySet())<option value="${name}">${name}</option>@endfor
        </select>
      </label>
      <label>Until<input type="date" name="until" required value="${today.plusDays(30).toString()}" min="${today.toString()}" max="${today.plusDays(Pin.MOST_DAYS).toString()}"></label>
      <label class="grow">Reason<input name="reason" required></label>
      <button>Pin</button>
    </form>
  </section>
`)
