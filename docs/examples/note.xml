<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written, with only the parts of a C-CDA header that notecoder reads. -->
<ClinicalDocument xmlns="urn:hl7-org:v3">
  <effectiveTime value="20140602"/>
  <recordTarget>
    <patientRole>
      <patient>
        <administrativeGenderCode code="F"/>
        <birthTime value="19470211"/>
      </patient>
    </patientRole>
  </recordTarget>
  <component>
    <structuredBody>
      <component>
        <section>
          <code code="11535-2" codeSystem="2.16.840.1.113883.6.1"/>
          <title>Discharge diagnoses</title>
          <text>
            <list>
              <item>Acute on chronic systolic heart failure</item>
              <item>Ménière’s disease</item>
              <item>Gout</item>
            </list>
          </text>
        </section>
      </component>
      <component>
        <section>
          <code code="10157-6" codeSystem="2.16.840.1.113883.6.1"/>
          <title>Family history</title>
          <text>
            <list>
              <item>Colon cancer</item>
            </list>
          </text>
        </section>
      </component>
      <component>
        <section>
          <code code="48765-2" codeSystem="2.16.840.1.113883.6.1"/>
          <title>Allergies</title>
          <text>
            <list>
              <item>Penicillin (hives)</item>
            </list>
          </text>
        </section>
      </component>
      <component>
        <section>
          <code code="11348-0" codeSystem="2.16.840.1.113883.6.1"/>
          <title>Past medical history</title>
          <text>
            <table><tbody>
              <tr><td>Asthma</td><td>No</td></tr>
              <tr><td>Anemia</td><td>Yes</td></tr>
            </tbody></table>
          </text>
        </section>
      </component>
      <component>
        <section>
          <code code="8648-8" codeSystem="2.16.840.1.113883.6.1"/>
          <title>Hospital course</title>
          <text>
            <paragraph>She was diuresed and her breathing eased. No evidence of pneumonia.</paragraph>
          </text>
        </section>
      </component>
    </structuredBody>
  </component>
</ClinicalDocument>
