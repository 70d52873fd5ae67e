@import dev.stoker.project.Dependency
@import dev.stoker.project.Project
@import dev.stoker.project.Scope
@import dev.stoker.protocol.Diagnostic
@import dev.stoker.web.Entry
@import dev.stoker.web.Page
@import dev.stoker.web.Show
@import java.util.List
@param Page page
@param Project project
@param Entry entry
@param String revision
@param List<Diagnostic> problems
@param boolean forcible
!{String title = entry.formerName().isEmpty() ? "Add a dependency" : "Edit " + entry.formerName();}
@template.part.layout(page = page, title = title, area = "Project", content = @`
  <p class="crumbs"><a href="/">Project</a> / <a href="/dependencies">Dependencies</a></p>
  <div class="head"><h1>${title}</h1></div>
  <form class="card form" id="entry" method="post" action="/dependencies/save">
    @template.part.problems(problems)
    @template.part.fields(page, revision)
    <input type="hidden" name="formerScope" value="${entry.formerScope()}">
    <input type="hidden" name="formerName" value="${entry.formerName()}">
    <div class="row">
      <label>Scope
        <select name="scope">
          @for(var scope : project.scopes().keySet())
            <option value="${scope.toString()}" selected="${scope.toString().equals(entry.scope())}">${scope.pipeline() != null ? "Pipeline " + scope.pipeline() : scope.equals(Scope.DEV) ? "Tests only" : "Project"}</option>
          @endfor
        </select>
      </label>
      <label>Type
        <select name="type">
          @for(var type : List.of(Dependency.Type.HUB, Dependency.Type.MAVEN, Dependency.Type.PYPI, Dependency.Type.JAR))
            <option value="${type.id()}" selected="${type == entry.type()}">${Show.type(type)}</option>
          @endfor
        </select>
      </label>
    </div>
    <label>Name<input name="name" value="${entry.name()}"><span class="help">Its key in stoker.toml; the library's own name if empty.</span></label>
    <label>
      <span data-for="maven hub">Coordinates</span><span data-for="pypi">Package and version</span><span data-for="jar">Path</span>
      <input class="code" name="source" value="${entry.source()}" required spellcheck="false">
      <span class="help" data-for="maven">group:artifact:version. Without a version, the newest that fits the runtime. {scala} stands for its Scala version.</span>
      <span class="help" data-for="hub">group:name:version of a published package. Name its hub under Advanced.</span>
      <span class="help" data-for="pypi">As in requests==2.32.3, or the name alone for the newest that fits.</span>
      <span class="help" data-for="jar">A jar file, relative to the project.</span>
    </label>
    <details open="${!entry.repository().isEmpty() || !entry.exclusions().isEmpty() || entry.manual()}">
      <summary>Advanced</summary>
      <label data-for="maven hub pypi">Repository<input class="code" name="repository" value="${entry.repository()}" list="repositories"><span class="help">The only one that may serve it: an id from [repositories], or an address.</span></label>
      <datalist id="repositories">@for(var id : project.indexes().keySet())<option value="${id}"></option>@endfor</datalist>
      <label data-for="${entry.exclusions().isEmpty() ? "maven" : "maven hub"}">Exclusions<textarea name="exclusions" rows="3" spellcheck="false">${entry.exclusions()}</textarea><span class="help">One group:artifact on each line; either half may be *.</span></label>
      <label class="check" data-for="maven"><input type="checkbox" name="manual" value="yes" checked="${entry.manual()}">It is installed by hand where the pipeline runs, and never shipped</label>
    </details>
    <div class="actions">
      <button class="primary">Save</button>
      @if(forcible)<button name="force" value="yes">Save anyway</button>@endif
      <a class="button quiet" href="/dependencies">Cancel</a>
    </div>
  </form>
`)
